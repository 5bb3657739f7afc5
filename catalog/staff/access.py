"""The staff password and the key that signs their sessions, in a file only its owner can read."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from werkzeug.security import check_password_hash, generate_password_hash

from catalog.errors import CatalogError
from catalog.instance import Instance

_SHORTEST = 8


@dataclass(frozen=True)
class Access:
    """The file is read at each use, so a change holds at once in a running server."""

    instance: Instance

    def secret_key(self) -> str | None:
        """None while there is no password."""
        return self._read().get("key")

    def admits(self, password: str) -> bool:
        stored = self._read().get("hash")
        return stored is not None and check_password_hash(stored, password)

    def set_password(self, password: str) -> None:
        """It comes with a new key, which ends every session."""
        if len(password) < _SHORTEST or not password.isprintable():
            raise CatalogError(f"A password has {_SHORTEST} or more printable characters.")
        folder = self.instance.folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A temporary file is its owner's alone from the start.
            with NamedTemporaryFile("w", dir=folder, delete=False) as file:
                json.dump(
                    {"key": secrets.token_hex(), "hash": generate_password_hash(password)}, file
                )
            Path(file.name).replace(self.instance.secret)
        except OSError as error:
            raise CatalogError(f"Cannot write to {folder}: {error.strerror}.") from error

    def remove_password(self) -> None:
        self.instance.secret.unlink(missing_ok=True)

    def _read(self) -> dict[str, str]:
        """A file that cannot be read lets nobody in, and leaves the public site alone."""
        try:
            return dict(json.loads(self.instance.secret.read_bytes()))
        except (OSError, ValueError):
            return {}
