"""What the file system's errors mean, and how to make a rename last."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

_CAUSES = {
    errno.ENOSPC: "the disk is full (no space left on device)",
    errno.EDQUOT: "the disk quota is full",
    errno.EROFS: "the file system is read-only",
    errno.EFBIG: "the file is too large for this disk, or for the limit on file size",
}
_PROBE_BYTES = 65536


def cause(error: OSError) -> str:
    return _CAUSES.get(error.errno or 0) or error.strerror or str(error) or type(error).__name__


def describe(error: OSError, destination: object) -> str:
    """One line with the file and the cause. A failed write names no file: `destination` does."""
    file = error.filename2 or error.filename
    if error.errno in _CAUSES:
        return f"Cannot write to {file or destination}: {cause(error)}."
    return f"Cannot use {file}: {cause(error)}." if file else f"Cannot go on: {cause(error)}."


def why_unwritable(path: Path) -> str | None:
    """Why this file and those named after it cannot grow, found by trying with another file."""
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


def sync_folder(folder: Path) -> None:
    """Put the names in a folder on disk, where the system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
