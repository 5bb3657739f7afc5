"""Builds a temporary snapshot without the write lock, to be served until that lock is free.

It is made by an ordinary rebuild of a copy of the store, and the store does not name it. Readers
compute its name, and the next writer to finish deletes it.
"""

import shutil
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.settings import SettingsFile
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.support.progress import silent
from catalog.writing.transaction import write_transaction

_MIN_FREE_DISK = 4
"""In multiples of the store's size, so that the copy does not take the space a writer needs."""


def interim_folder(instance: Instance, published: str, public: PublicFields) -> Path:
    """The folder of the interim snapshot with the published one's records and these fields."""
    name = blake2b(f"{published} {public.signature}".encode(), digest_size=8).hexdigest()
    return instance.snapshots / name


def build_interim(instance: Instance, database: Database, settings: SettingsFile) -> None:
    """Only one process at a time may call this."""
    if shutil.disk_usage(instance.folder).free < _MIN_FREE_DISK * instance.store.stat().st_size:
        raise CatalogError(f"The disk of {instance.folder} has no room for an interim index.")
    staged = Instance(staging_folder(instance))
    staged.folder.mkdir(0o700, parents=True)
    try:
        database.copy_to(staged.store)
        with closing(Database(staged.store)) as copied:
            with copied.reading() as db:
                _, published = trees.published(db)
            with write_transaction(staged, copied, settings, silent) as writer:
                built = writer.snapshot
        if published and built.folder:
            target = interim_folder(instance, published, built.public)
            shutil.rmtree(target, ignore_errors=True)
            built.folder.rename(target)
    finally:
        shutil.rmtree(staged.folder, ignore_errors=True)


def staging_folder(instance: Instance) -> Path:
    """Where the copy of the store is made. A process that is killed leaves it behind."""
    return instance.snapshots / "staging"
