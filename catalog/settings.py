"""The owner's choices, read from `settings.toml` in the instance folder."""

import re
import tomllib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from catalog.errors import CatalogError
from catalog.privacy import PublicFields
from catalog.record import STANDARD_FIELDS

_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    tuple: 'a list such as ["a", "b"]',
}
_FORMS = {
    "colour": (r"#[0-9a-f]{6}", 'a colour such as "#7a2e3b"'),
    "logo": (r".+\.(svg|png|jpe?g|webp|gif)", "the name of an SVG, PNG, JPEG, WebP or GIF file"),
    "base_url": (
        r"https?://[\w.:\[\]-]+(/[\w.~-]+)*/?",
        'an address such as "https://example.org/catalog"',
    ),
    "regroupings_per_minute": (r"\d+", "0 or more"),
}


@dataclass(frozen=True)
class Settings:
    """Each field is a key of the file. docs/settings.md describes them."""

    name: str = "Cluster Catalog"
    about: str = ""
    logo: str = ""
    colour: str = ""
    base_url: str = ""
    public_columns: tuple[str, ...] = ()
    private_fields: tuple[str, ...] = ()
    show_full_text: bool = False
    documents_folder: str = ""
    regroupings_per_minute: int = 20
    stop_words: tuple[str, ...] = ()

    @cached_property
    def public(self) -> PublicFields:
        return PublicFields(
            hidden=tuple(
                n
                for n in STANDARD_FIELDS
                if n.removeprefix("original_") in self.private_fields or n in self.private_fields
            ),
            columns=tuple(sorted({name.strip().lower() for name in self.public_columns})),
        )


class SettingsFile:
    """Follows the file, so that a running server never shows what has just been made private."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._read: tuple[tuple[int, int] | None, Settings] = None, Settings()

    def current(self) -> Settings:
        try:
            stat = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return Settings()
        except OSError as error:
            raise CatalogError(f"Cannot read {self.path}: {error.strerror}.") from error
        if self._read[0] != (stamp := (stat.st_mtime_ns, stat.st_size)):
            self._read = stamp, _read_settings(self.path)
        return self._read[1]


def _read_settings(path: Path) -> Settings:
    """A misspelt key is an error, since ignoring it could leave a field public."""
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CatalogError(f"Cannot read {path}: {error}.") from error

    kinds = {field.name: type(field.default) for field in fields(Settings)}
    for key, value in given.items():
        if key not in kinds:
            raise CatalogError(f"{path}: {key!r} is not one of the settings ({', '.join(kinds)}).")
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            given[key] = tuple(value)
        if type(given[key]) is not kinds[key]:
            raise CatalogError(f"{path}: {key} must be {_KINDS[kinds[key]]}.")
        if key in _FORMS and value != "":
            pattern, form = _FORMS[key]
            if not re.fullmatch(pattern, str(value), re.IGNORECASE | re.ASCII):
                raise CatalogError(f"{path}: {key} must be {form}.")

    settings = Settings(**given)
    for name in settings.private_fields:
        if name not in STANDARD_FIELDS:
            raise CatalogError(
                f"{path}: {name!r} is not a standard field ({', '.join(STANDARD_FIELDS)})."
            )
    return settings
