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
from catalog.settings import SettingsFile
from catalog.store import trees
from catalog.store.database import Database
from catalog.writing.editor import Editor


@contextmanager
def editing(
    instance: Instance,
    database: Database,
    settings: SettingsFile,
    progress: Progress,
    patience: float | None = None,
) -> Iterator[Editor]:
    """A crash at any moment leaves the store pointing at a snapshot that agrees with it."""

    def fresh_folder() -> Path:
        folder = instance.snapshots / secrets.token_hex(8)
        folder.mkdir(parents=True)
        return folder

    with alone(instance, progress, patience):
        try:
            with database.writing() as db:
                yield Editor(db, instance, settings.current(), fresh_folder, progress)
                progress("Saving", None)
        finally:
            sweep(instance, database)


@contextmanager
def alone(instance: Instance, progress: Progress, patience: float | None = None) -> Iterator[None]:
    """Be the one writer. The system frees the lock of a process that dies."""
    lock = FileLock(instance.lock)
    try:
        instance.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress("Waiting for another change to finish", None)
            lock.acquire(timeout=patience)
        yield
    except Timeout as error:
        raise CatalogError("Another change is under way. Try again when it has ended.") from error
    except OSError as error:
        cause = error.strerror or error
        raise CatalogError(f"Cannot write to {instance.folder}: {cause}.") from error
    finally:
        lock.release()


def sweep(instance: Instance, database: Database) -> None:
    """Delete every snapshot but the live one. Readers keep the files that they have open."""
    with database.reading() as db:
        _, live = trees.published(db)
    for folder in instance.snapshots.glob("*"):
        if folder.name != live and re.fullmatch("[0-9a-f]{16}", folder.name):
            shutil.rmtree(folder, ignore_errors=True)
