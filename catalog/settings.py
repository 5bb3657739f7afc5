"""The owner's choices, read from `settings.toml` in the instance folder."""

import os
import re
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.model.record import FIELDS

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
                name
                for name, field in FIELDS.items()
                if not field.is_public
                or {name, name.removeprefix("original_")} & {*self.private_fields}
            ),
            columns=tuple(sorted({name.strip().lower() for name in self.public_columns})),
        )

    def problems(self, folder: Path, columns: Collection[str] | None) -> list[str]:
        """A line for each setting that names something which is not there.

        These are not errors: nothing leaks by them, and a folder may only be unmounted.
        `folder` is the instance folder. `columns` are the names of the records' own columns,
        or None before the first import.
        """
        found = []
        logo, documents = folder / self.logo, folder / self.documents_folder
        if Path(self.logo).is_absolute() or os.path.normpath(self.logo).startswith(f"..{os.sep}"):
            found.append(f"logo: {self.logo} must be named from {folder}, and be inside it.")
        elif self.logo and not _is_there(logo.is_file):
            found.append(f"logo: there is no file {logo}.")
        if self.documents_folder and not _is_there(documents.is_dir):
            found.append(f"documents_folder: there is no folder {documents}.")
        known = {name.lower(): name for name in columns or ()}
        for name in self.public_columns if columns is not None else ():
            if (wanted := name.strip().lower()) not in known:
                near = get_close_matches(wanted, known, n=1)
                hint = f" Did you mean {known[near[0]]!r}?" if near else ""
                found.append(f"public_columns: no record has a column {name!r}.{hint}")
        return found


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


def _is_there(test: Callable[[], bool]) -> bool:
    """What may not be looked at, or lies on a dead mount, is as good as missing."""
    try:
        return test()
    except OSError:
        return False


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
        if name not in FIELDS:
            raise CatalogError(f"{path}: {name!r} is not a standard field ({', '.join(FIELDS)}).")
    return settings
