"""Explains file system errors in plain words, and flushes files and folders to disk (fsync)."""

import errno
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

logger = logging.getLogger(__name__)

_CAUSES = {
    errno.ENOSPC: "the disk is full (no space left on device)",
    errno.EDQUOT: "the disk quota is full",
    errno.EROFS: "the file system is read-only",
    errno.EFBIG: "the file is too large for this disk, or for the limit on file size",
}
_PROBE_BYTES = 65536


def cause(error: OSError) -> str:
    """The reason for an error, as a clause for a message."""
    return _CAUSES.get(error.errno or 0) or error.strerror or str(error) or type(error).__name__


def describe(error: OSError, destination: object) -> str:
    """A sentence with the file and the cause. `destination` is used if a write names no file."""
    file = error.filename2 or error.filename
    if error.errno in _CAUSES:
        return f"Cannot write to {file or destination}: {cause(error)}."
    return f"Cannot use {file}: {cause(error)}." if file else f"Cannot go on: {cause(error)}."


def why_unwritable(path: Path) -> str | None:
    """Why the file, or one whose name starts with its name, cannot grow. None if they can.

    It finds out by writing a temporary file of the same size in the same folder.
    """
    try:
        files = list(path.parent.glob(f"{path.name}*"))
        with TemporaryFile(dir=path.parent) as probe:
            probe.seek(max((file.stat().st_size for file in files), default=0))
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        if isinstance(error, PermissionError):
            return "its folder is read-only for this user (permission denied)"
        return cause(error)
    for file in files:
        if not os.access(file, os.R_OK):
            return f"this user may not read {file.name} (permission denied)"
        if not os.access(file, os.W_OK):
            return f"{file.name} is read-only for this user (permission denied)"
    return None


def sync_paths(paths: Iterable[Path]) -> None:
    """Flush each file or folder to disk. Raises `OSError` if one cannot be flushed."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_folder(folder: Path) -> None:
    """Flush a folder's entries, so that a rename survives a crash, where the system allows."""
    try:
        sync_paths([folder])
    except OSError as error:
        logger.info("Could not flush the folder %s: %s", folder, cause(error))
