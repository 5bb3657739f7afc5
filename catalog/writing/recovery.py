"""Crash recovery: finishes interrupted restores, and deletes old snapshots and temporary files."""

import logging
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from catalog.errors import CatalogError, DamagedStoreError
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import SNAPSHOT_NAME, Instance
from catalog.support.restore_journal import RestoreJournal
from catalog.writing.permissions import restrict_permissions

RESTORE_PREFIX, _BACKUP_PREFIX = ".restore-", ".backup-"

_log = logging.getLogger(__name__)


@contextmanager
def cleaning_up(instance: Instance, database: Database) -> Iterator[None]:
    """Clean up after killed changes first, and after this one at the end. Needs the write lock."""
    _finish_restore(instance, database)
    _delete_leftovers(instance, database)
    try:
        yield
    finally:
        # An error here would hide the change's own, or deny a change that was made.
        with log_and_suppress("clean up after a change", CatalogError, OSError):
            _finish_restore(instance, database)
            _delete_leftovers(instance, database)
            restrict_permissions(instance, database)


@contextmanager
def backup_folder(instance: Instance, parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`, linked from the instance folder for `cleaning_up` to find.

    An instance folder that is too full for the lock or the link does not stop a backup.
    """
    name = f"{_BACKUP_PREFIX}{secrets.token_hex(8)}"
    folder, link = parent.resolve() / name, instance.folder.resolve() / name
    with ExitStack() as stack:
        with log_and_suppress("register a backup's temporary folder", OSError):
            stack.enter_context(FileLock(instance.backup_lock))
            _delete_backup_folders(instance)
            if link != folder:
                link.symlink_to(folder)
                stack.callback(link.unlink, missing_ok=True)
        stack.callback(_delete_folder, folder)
        folder.mkdir(0o700)
        yield folder


@contextmanager
def log_and_suppress(action: str, *errors: type[Exception]) -> Iterator[None]:
    """Only an `OSError` is logged with its message, since a damaged store's may quote a record."""
    try:
        yield
    except errors as error:
        reason = error if isinstance(error, OSError) else type(error).__name__
        _log.info("Could not %s: %s", action, reason)


def _finish_restore(instance: Instance, database: Database) -> None:
    """Roll a restore forward if it committed, and discard it if it did not."""
    if not instance.restore_journal.exists():
        return
    has_committed = False
    if journal := RestoreJournal.read(instance):
        with (
            log_and_suppress("tell whether a restore committed", DamagedStoreError),
            database.reading() as db,
        ):
            has_committed = journal.roll_forward(instance, trees.published(db)[1])
        journal.delete_pending(instance)
    instance.restore_journal.unlink(missing_ok=True)
    if not has_committed:
        _log.info("Discarded an unfinished restore in %s", instance.folder)


def _delete_leftovers(instance: Instance, database: Database) -> None:
    """Delete temporary folders, and every snapshot but the live one.

    Readers keep the files that they have open. Beside a damaged store, all snapshots stay.
    """
    for folder in instance.folder.glob(f"{RESTORE_PREFIX}*"):
        _delete_folder(folder)
    if any(instance.folder.glob(f"{_BACKUP_PREFIX}*")):
        with (
            log_and_suppress("delete the files of a killed backup", OSError),
            suppress(Timeout),  # A backup is running.
            FileLock(instance.backup_lock, timeout=0),
        ):
            _delete_backup_folders(instance)
    with log_and_suppress("delete old snapshots", DamagedStoreError):
        with database.reading() as db:
            _, live = trees.published(db)
        for folder in instance.snapshots.glob(SNAPSHOT_NAME):
            if folder.name != live:
                _delete_folder(folder)


def _delete_backup_folders(instance: Instance) -> None:
    for entry in list(instance.folder.glob(f"{_BACKUP_PREFIX}*")):
        if (folder := entry.resolve()).name == entry.name:
            _delete_folder(folder)
        if entry.is_symlink():
            entry.unlink()


def _delete_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder):
        _log.info("Could not delete all of %s", folder)
