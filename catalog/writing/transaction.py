"""One writer at a time, and one transaction that ends by pointing at a fresh snapshot."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from filelock import BaseFileLock, FileLock, Timeout

from catalog.errors import CatalogError
from catalog.settings import SettingsFile
from catalog.store.database import Database
from catalog.support.filesystem import cause, describe
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.writing.permissions import restrict
from catalog.writing.recovery import settle_restore, sweep
from catalog.writing.snapshot_writer import SnapshotWriter


@contextmanager
def write_transaction(
    instance: Instance,
    database: Database,
    settings: SettingsFile,
    progress: Progress,
    timeout: float | None = None,
) -> Iterator[SnapshotWriter]:
    """A crash at any moment leaves the store pointing at a snapshot that agrees with it."""

    def fresh_folder() -> Path:
        folder = instance.snapshots / secrets.token_hex(8)
        folder.mkdir(parents=True)
        return folder

    with (
        write_lock(instance, progress, timeout),
        tidy(instance, database),
        database.writing() as db,
    ):
        restrict(instance, database)
        yield SnapshotWriter(db, instance, settings.current(), fresh_folder, progress)
        progress("Saving", None)


@contextmanager
def write_lock(
    instance: Instance, progress: Progress, timeout: float | None = None
) -> Iterator[None]:
    """Be the one writer. The system frees the lock of a process that dies."""
    lock = FileLock(instance.lock)
    try:
        _acquire(lock, instance, progress, timeout)
        yield
    except OSError as error:
        raise CatalogError(describe(error, _written_to(instance))) from error
    finally:
        lock.release()


@contextmanager
def tidy(instance: Instance, database: Database) -> Iterator[None]:
    """Clears away what killed changes left, and then what this one leaves. For the one writer."""
    settle_restore(instance, database)
    sweep(instance, database)
    try:
        yield
    finally:
        # An error here would hide the change's own, or deny a change that was made.
        with suppress(CatalogError, OSError):
            settle_restore(instance, database)
            sweep(instance, database)
            restrict(instance, database)


def _acquire(
    lock: BaseFileLock, instance: Instance, progress: Progress, timeout: float | None
) -> None:
    try:
        instance.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress("Waiting for another change to finish", None)
            lock.acquire(timeout=timeout)
    except Timeout as error:
        raise CatalogError("Another change is under way. Try again when it has ended.") from error
    except OSError as error:
        raise CatalogError(f"Cannot write to {instance.folder}: {cause(error)}.") from error


def _written_to(instance: Instance) -> str:
    """A change writes to the instance folder and to temporary files, which may be another disk."""
    with suppress(OSError):
        if Path(gettempdir()).stat().st_dev != instance.folder.stat().st_dev:
            return f"{instance.folder} or to the temporary folder {gettempdir()}"
    return str(instance.folder)
