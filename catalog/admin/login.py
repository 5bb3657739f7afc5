"""Stores and checks the staff password, the key that signs cookies, and login sessions.

All are files that only their owner can read. None is in the store, so logging in never waits
for an import. A session is an empty file, named by a hash of its token and dated by its login.
"""

import hmac
import json
import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile

from werkzeug.security import check_password_hash, generate_password_hash

from catalog.admin.throttle import throttled
from catalog.errors import CatalogError
from catalog.support.filesystem import cause
from catalog.support.instance import Instance

SESSION_LIFETIME = timedelta(hours=12)
_MIN_PASSWORD_LENGTH = 8

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Authenticator:
    """Reads `secret.json` at each use, so a new password applies at once in a running server."""

    instance: Instance

    def secret_key(self) -> str | None:
        """None while there is no password."""
        return self._read().get("key")

    def check_password(self, password: str) -> bool:
        stored = self._read().get("hash")
        return stored is not None and check_password_hash(stored, password)

    def log_in(self, password: str, address: str) -> str | None:
        """The token of a new session, or None for a wrong password. May raise `ThrottledError`."""
        if not (key := self.secret_key()):
            return None
        with self._reporting_write_errors():
            self._logins.mkdir(0o700, exist_ok=True)
            if not throttled(self._logins, address, lambda: self.check_password(password)):
                return None
            for session in self._logins.glob("*.session"):
                if not _is_unexpired(session):
                    session.unlink(missing_ok=True)
            token = secrets.token_hex()
            self._session(key, token).touch(0o600)
        _log.info("Staff logged in from %s.", address)
        return token

    def is_logged_in(self, token: str) -> bool:
        key = self.secret_key()
        return key is not None and _is_unexpired(self._session(key, token))

    def log_out(self, token: str) -> None:
        if key := self.secret_key():
            with self._reporting_write_errors():
                self._session(key, token).unlink(missing_ok=True)

    def set_password(self, password: str) -> None:
        """Also replaces the secret key, which ends every session."""
        if len(password) < _MIN_PASSWORD_LENGTH or not password.isprintable():
            raise CatalogError(
                f"A password has {_MIN_PASSWORD_LENGTH} or more printable characters."
            )
        folder = self.instance.folder
        with self._reporting_write_errors():
            folder.mkdir(parents=True, exist_ok=True)
            # A temporary file has mode 0600 from the start.
            with NamedTemporaryFile("w", dir=folder, delete=False) as file:
                json.dump(
                    {"key": secrets.token_hex(), "hash": generate_password_hash(password)}, file
                )
            Path(file.name).replace(self.instance.secret)

    def remove_password(self) -> None:
        self.instance.secret.unlink(missing_ok=True)

    @property
    def _logins(self) -> Path:
        return self.instance.folder / "logins"

    def _session(self, key: str, token: str) -> Path:
        return self._logins / f"{hmac.digest(key.encode(), token.encode(), 'sha256').hex()}.session"

    @contextmanager
    def _reporting_write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CatalogError(
                f"Cannot write to {self.instance.folder}: {cause(error)}."
            ) from error

    def _read(self) -> dict[str, str]:
        """A file that cannot be read lets nobody in, and leaves the public site alone."""
        try:
            return dict(json.loads(self.instance.secret.read_bytes()))
        except (OSError, ValueError):
            return {}


def _is_unexpired(session: Path) -> bool:
    try:
        return time.time() - session.stat().st_mtime < SESSION_LIFETIME.total_seconds()
    except OSError:
        return False
