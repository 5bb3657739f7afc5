"""Tightens file permissions, so that the machine's other users cannot read private data."""

import logging
import os
import stat
from contextlib import suppress
from pathlib import Path

from catalog.store.database import Database
from catalog.support.instance import Instance

_log = logging.getLogger(__name__)


def restrict_permissions(instance: Instance, database: Database) -> None:
    """Close a world-readable store, and close the other private files to whoever cannot read it.

    Permissions are only ever taken away. A file that another user owns is left as it is.
    """
    with suppress(FileNotFoundError):
        forbidden = _forbidden_bits(instance.store.stat(), instance.folder.stat())
        with suppress(OSError):
            instance.snapshots.mkdir(exist_ok=True)
        derived = instance.snapshots, instance.cache, instance.jobs
        for path in (*database.files, *derived, *instance.folder.glob("before-restore-*")):
            _clear_bits(forbidden, path)


def _forbidden_bits(store: os.stat_result, folder: os.stat_result) -> int:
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


def _clear_bits(bits: int, path: Path) -> None:
    try:
        if (mode := stat.S_IMODE(path.stat().st_mode)) & bits:
            path.chmod(mode & ~bits)
    except FileNotFoundError:
        pass
    except OSError as error:
        _log.info("Could not restrict permissions: %s", error)
