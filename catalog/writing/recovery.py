"""Clears away what a change, a restore or a backup leaves when it ends or is killed."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from catalog.errors import DamagedStoreError
from catalog.store import journal, trees
from catalog.store.database import Database
from catalog.support.instance import SNAPSHOT_NAME, Instance

RESTORE_PREFIX, _BACKUP_PREFIX = ".restore-", ".backup-"


def settle_restore(instance: Instance, database: Database) -> None:
    """Complete a restore that committed, or undo one that did not. For the one writer."""
    if instance.restore_journal.exists():
        with suppress(DamagedStoreError), database.reading() as db:
            journal.roll_forward(instance, db)
        journal.discard(instance)


def sweep(instance: Instance, database: Database) -> None:
    """Delete temporary folders, and every snapshot but the live one. For the one writer.

    Readers keep the files that they have open. Beside a damaged store, all snapshots stay.
    """
    for folder in instance.folder.glob(f"{RESTORE_PREFIX}*"):
        shutil.rmtree(folder, ignore_errors=True)
    if any(instance.folder.glob(f"{_BACKUP_PREFIX}*")):
        with suppress(OSError), FileLock(instance.backup_lock, timeout=0):
            _sweep_backups(instance)
    with suppress(DamagedStoreError):
        with database.reading() as db:
            _, live = trees.published(db)
        for folder in instance.snapshots.glob(SNAPSHOT_NAME):
            if folder.name != live:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def backup_folder(instance: Instance, parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`. A link in the instance folder lets `sweep` find it.

    An instance folder that is too full for the lock or the link does not stop a backup.
    """
    name = f"{_BACKUP_PREFIX}{secrets.token_hex(8)}"
    folder, link = parent.resolve() / name, instance.folder.resolve() / name
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(instance.backup_lock))
            _sweep_backups(instance)
            if link != folder:
                link.symlink_to(folder)
                stack.callback(link.unlink, missing_ok=True)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        folder.mkdir(0o700)
        yield folder


def _sweep_backups(instance: Instance) -> None:
    for entry in list(instance.folder.glob(f"{_BACKUP_PREFIX}*")):
        if (folder := entry.resolve()).name == entry.name:
            shutil.rmtree(folder, ignore_errors=True)
        if entry.is_symlink():
            entry.unlink()
