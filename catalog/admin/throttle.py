"""Rate-limits wrong staff passwords by client address, across all server processes.

A wrong password is an empty file, named by a hash of the address and dated by the attempt.

The `limits` library is not used here, because it shares counts between processes only through a
service such as Redis. `pyrate-limiter` can share them through SQLite, but it cannot take back an
attempt. Here an attempt is recorded before the password is checked, so that none goes uncounted,
and is erased if the password was right.
"""

import logging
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

_log = logging.getLogger(__name__)


class ThrottledError(CatalogError):
    def __init__(self, seconds: int) -> None:
        wait = "a minute" if seconds <= 60 else f"{ceil(seconds / 60)} minutes"
        super().__init__(f"Too many attempts to log in. Try again in {wait}.")
        self.seconds = seconds


def throttled(folder: Path, address: str, check: Callable[[], bool]) -> bool:
    """Check a password, unless the address is at a limit. A lock makes concurrent tries count."""
    client = sha256(address.encode()).hexdigest()[:16]
    try:
        with FileLock(folder / "lock", timeout=_LOCK_TIMEOUT, mode=0o600):
            ages = _failure_ages(folder, client)
            if (wait := _seconds_to_wait(ages)) > 0:
                raise ThrottledError(ceil(wait))
            # It is written first, so that no guess is checked that could not be counted.
            guess = folder / f"{client}-{secrets.token_hex(8)}.guess"
            guess.touch(0o600)
            if check():
                guess.unlink()
                return True
            _log.warning("Wrong staff password from %s.", address)
            # Logged once, as the lock-out begins, so that refused attempts cannot flood the log.
            if (wait := _seconds_to_wait([0, *ages])) > 0:
                _log.warning("Locked out %s for %d seconds.", address, ceil(wait))
            return False
    except Timeout as error:
        raise ThrottledError(_LOCK_TIMEOUT) from error


def _failure_ages(folder: Path, client: str) -> list[float]:
    """Seconds since each of the client's failures, newest first. Deletes all expired files."""
    ages = []
    for guess in folder.glob("*.guess"):
        # A clock that was set back must not lock staff out for longer.
        if (age := abs(time.time() - guess.stat().st_mtime)) > max(_LIMITS):
            guess.unlink()
        elif guess.name.startswith(client):
            ages.append(age)
    return sorted(ages)


def _seconds_to_wait(ages: list[float]) -> float:
    waits = (window - ages[n - 1] for window, n in _LIMITS.items() if len(ages) >= n)
    return max(waits, default=0)
