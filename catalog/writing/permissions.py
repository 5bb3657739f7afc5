"""Keeps the machine's other users out of the files that hold private data."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from catalog.store.database import Database
from catalog.support.instance import Instance


def restrict(instance: Instance, database: Database) -> None:
    """Close a world-readable store, and let nobody read beside it who may not read the store.

    Permissions are only ever taken away. A file that another user owns is left as it is.
    """
    with suppress(FileNotFoundError):
        barred = _barred(instance.store.stat(), instance.folder.stat())
        with suppress(OSError):
            instance.snapshots.mkdir(exist_ok=True)
        beside = instance.snapshots, instance.cache, instance.jobs
        for path in (*database.files, *beside, *instance.folder.glob("before-restore-*")):
            _take_away(barred, path)


def _barred(store: os.stat_result, folder: os.stat_result) -> int:
    """The permission bits that no private file should have.

    A server that runs as another user must be able to write in the folder, for SQLite's log. So
    whoever can write there keeps their access to a world-readable store.
    """
    if not store.st_mode & stat.S_IROTH:
        return stat.S_IRWXO | (0 if store.st_mode & stat.S_IRGRP else stat.S_IRWXG)
    group_writes = folder.st_mode & stat.S_IWGRP
    writes_as_other = (
        folder.st_mode & stat.S_IWOTH
        or folder.st_uid not in (store.st_uid, 0)
        or (group_writes and folder.st_gid != store.st_gid)
    )
    return 0 if writes_as_other else stat.S_IRWXO | (0 if group_writes else stat.S_IRWXG)


def _take_away(bits: int, path: Path) -> None:
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & bits:
            path.chmod(mode & ~bits)
