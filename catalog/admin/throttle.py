"""Limits each address's wrong passwords, across all of a catalog's server processes.

A wrong password is an empty file, named by a hash of the address and dated by the guess.
"""

import secrets
import time
from collections.abc import Callable
from hashlib import sha256
from math import ceil
from pathlib import Path

from filelock import FileLock, Timeout

from catalog.errors import CatalogError

_LIMITS = {60: 5, 3600: 30}
"""The most wrong passwords in each window of seconds."""
_LOCK_TIMEOUT = 5


class ThrottledError(CatalogError):
    def __init__(self, seconds: int) -> None:
        wait = "a minute" if seconds <= 60 else f"{ceil(seconds / 60)} minutes"
        super().__init__(f"Too many attempts to log in. Try again in {wait}.")
        self.seconds = seconds


def throttled(folder: Path, address: str, check: Callable[[], bool]) -> bool:
    """Check a password, unless the address is at a limit. Guesses take turns, so all count."""
    client = sha256(address.encode()).hexdigest()[:16]
    try:
        with FileLock(folder / "lock", timeout=_LOCK_TIMEOUT, mode=0o600):
            if (wait := _seconds_to_wait(_ages(folder, client))) > 0:
                raise ThrottledError(ceil(wait))
            # It is written first, so that no guess is checked that could not be counted.
            guess = folder / f"{client}-{secrets.token_hex(8)}.guess"
            guess.touch(0o600)
            if is_right := check():
                guess.unlink()
            return is_right
    except Timeout as error:
        raise ThrottledError(_LOCK_TIMEOUT) from error


def _ages(folder: Path, client: str) -> list[float]:
    """Of the client's wrong passwords, newest first. Anyone's that no longer count are deleted."""
    ages = []
    for guess in folder.glob("*.guess"):
        # A clock that was set back must not lock staff out for longer.
        if (age := abs(time.time() - guess.stat().st_mtime)) > max(_LIMITS):
            guess.unlink()
        elif guess.name.startswith(client):
            ages.append(age)
    return sorted(ages)


def _seconds_to_wait(ages: list[float]) -> float:
    waits = (window - ages[most - 1] for window, most in _LIMITS.items() if len(ages) >= most)
    return max(waits, default=0)
