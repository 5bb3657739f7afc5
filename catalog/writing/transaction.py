"""One writer at a time, and one transaction that ends by pointing at a fresh snapshot."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from catalog.errors import CatalogError
from catalog.instance import Instance
from catalog.progress import Progress
from catalog.settings import Settings
from catalog.store import trees
from catalog.store.database import Database
from catalog.writing.editor import Editor


@contextmanager
def editing(
    instance: Instance, database: Database, settings: Settings, progress: Progress
) -> Iterator[Editor]:
    """A crash at any moment leaves the store pointing at a snapshot that agrees with it."""

    def fresh_folder() -> Path:
        folder = instance.snapshots / secrets.token_hex(8)
        folder.mkdir(parents=True)
        return folder

    try:
        instance.folder.mkdir(parents=True, exist_ok=True)
        with _alone(instance, progress):
            try:
                with database.writing() as db:
                    yield Editor(db, instance, settings, fresh_folder, progress)
                    progress("Saving", None)
            finally:
                _sweep(instance, database)
    except OSError as error:
        cause = error.strerror or error
        raise CatalogError(f"Cannot write to {instance.folder}: {cause}.") from error


@contextmanager
def _alone(instance: Instance, progress: Progress) -> Iterator[None]:
    lock = FileLock(instance.lock)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress("Waiting for another change to finish", None)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _sweep(instance: Instance, database: Database) -> None:
    """Delete every snapshot but the live one. Readers keep the files that they have open."""
    with database.reading() as db:
        _, live = trees.published(db)
    for folder in instance.snapshots.glob("*"):
        if folder.name != live and re.fullmatch("[0-9a-f]{16}", folder.name):
            shutil.rmtree(folder, ignore_errors=True)
