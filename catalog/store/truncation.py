"""Detects a truncated store file up front. SQLite notices only when it reads a missing page."""

from contextlib import suppress
from pathlib import Path

_LOG_HEADER, _FRAME_HEADER = 32, 24
_LOCK_BYTE = 2**30
"""The page that holds this offset is never written."""


def has_all_pages(store: Path, log: Path, count: int, size: int) -> bool:
    """Whether each of `count` pages of `size` bytes is in the file or in its write-ahead log.

    The caller's read transaction keeps SQLite from resetting a log that has pages it needs.
    """
    missing = set(range(store.stat().st_size // size + 1, count + 1)) - {_LOCK_BYTE // size + 1}
    if missing:
        with suppress(FileNotFoundError), log.open("rb", buffering=0) as frames:
            frames.seek(_LOG_HEADER)
            while missing and (page := frames.read(4)):
                missing.discard(int.from_bytes(page))
                frames.seek(_FRAME_HEADER - 4 + size, 1)
    return not missing
