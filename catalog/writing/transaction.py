"""The write lock, and the write transaction whose commit switches to a new snapshot."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from filelock import BaseFileLock, FileLock, Timeout

from catalog.errors import CatalogError, LockTimeoutError
from catalog.settings import SettingsFile
from catalog.store.database import Database
from catalog.support.filesystem import cause, describe
from catalog.support.instance import Instance
from catalog.support.progress import Progress
from catalog.writing.permissions import restrict_permissions
from catalog.writing.recovery import cleaning_up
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
        cleaning_up(instance, database),
        database.writing() as db,
    ):
        restrict_permissions(instance, database)
        yield SnapshotWriter(db, instance, settings.current(), fresh_folder, progress)
        progress("Saving", None)


@contextmanager
def write_lock(
    instance: Instance, progress: Progress, timeout: float | None = None
) -> Iterator[None]:
    """Hold the lock that allows one writer at a time. The system frees it if the process dies."""
    lock = FileLock(instance.lock)
    try:
        _acquire(lock, instance, progress, timeout)
        yield
    except OSError as error:
        raise CatalogError(describe(error, _write_locations(instance))) from error
    finally:
        lock.release()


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
        raise LockTimeoutError(
            "Another change is under way. Try again when it has ended."
        ) from error
    except OSError as error:
        raise CatalogError(f"Cannot write to {instance.folder}: {cause(error)}.") from error


def _write_locations(instance: Instance) -> str:
    """Where a change writes, for messages. The temporary folder is named if on another disk."""
    with suppress(OSError):
        if Path(gettempdir()).stat().st_dev != instance.folder.stat().st_dev:
            return f"{instance.folder} or to the temporary folder {gettempdir()}"
    return str(instance.folder)
