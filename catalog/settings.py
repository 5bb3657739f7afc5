"""`Settings`: reads and validates `settings.toml` in the instance folder, and reloads changes."""

import os
import re
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.model.record import FIELDS
from catalog.support.filesystem import cause

_TYPE_DESCRIPTIONS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    tuple: 'a list such as ["a", "b"]',
}
_PATTERNS = {
    "colour": (r"#[0-9a-f]{6}", 'a colour such as "#7a2e3b"'),
    "logo": (r".+\.(svg|png|jpe?g|webp|gif)", "the name of an SVG, PNG, JPEG, WebP or GIF file"),
    "base_url": (
        r"https?://[\w.:\[\]-]+(/[\w.~-]+)*/?",
        'an address such as "https://example.org/catalog"',
    ),
    "regroupings_per_minute": (r"\d+", "0 or more"),
}
_MIN_HINT_SIMILARITY = 60
"""Of 100. A column's name must be this close to a misspelt one to be suggested."""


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
        """A message for each setting that names a missing file, folder or column.

        These are not errors: nothing leaks by them, and a folder may only be unmounted.
        `folder` is the instance folder. `columns` are the names of the records' own columns,
        or None before the first import.
        """
        found = []
        logo, documents = folder / self.logo, folder / self.documents_folder
        if Path(self.logo).is_absolute() or os.path.normpath(self.logo).startswith(f"..{os.sep}"):
            found.append(f"logo: {self.logo} must be named from {folder}, and be inside it.")
        elif self.logo and not _exists(logo.is_file):
            found.append(f"logo: there is no file {logo}.")
        if self.documents_folder and not _exists(documents.is_dir):
            found.append(f"documents_folder: there is no folder {documents}.")
        known = {name.lower(): name for name in columns or ()}
        for name in self.public_columns if columns is not None else ():
            if (wanted := name.strip().lower()) not in known:
                closest = _closest(wanted, list(known))
                hint = f" Did you mean {known[closest]!r}?" if closest else ""
                found.append(f"public_columns: no record has a column {name!r}.{hint}")
        return found


class SettingsFile:
    """Rereads the file when it changes, so that a server never shows a newly private field."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._cached: tuple[tuple[int, int] | None, Settings] = None, Settings()

    def current(self) -> Settings:
        try:
            stat = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return Settings()
        except OSError as error:
            raise CatalogError(f"Cannot read {self.path}: {cause(error)}.") from error
        if self._cached[0] != (stamp := (stat.st_mtime_ns, stat.st_size)):
            self._cached = stamp, _read_settings(self.path)
        return self._cached[1]


def _closest(name: str, candidates: list[str]) -> str | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        name, candidates, scorer=fuzz.ratio, score_cutoff=_MIN_HINT_SIMILARITY
    )
    return best[0] if best else None


def _exists(test: Callable[[], bool]) -> bool:
    """A path that is forbidden, or on a dead mount, counts as missing."""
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

    types = {field.name: type(field.default) for field in fields(Settings)}
    for key, value in given.items():
        if key not in types:
            raise CatalogError(f"{path}: {key!r} is not one of the settings ({', '.join(types)}).")
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            given[key] = tuple(value)
        if type(given[key]) is not types[key]:
            raise CatalogError(f"{path}: {key} must be {_TYPE_DESCRIPTIONS[types[key]]}.")
        if key in _PATTERNS and value != "":
            pattern, expected = _PATTERNS[key]
            if not re.fullmatch(pattern, str(value), re.IGNORECASE | re.ASCII):
                raise CatalogError(f"{path}: {key} must be {expected}.")

    settings = Settings(**given)
    for name in settings.private_fields:
        if name not in FIELDS:
            raise CatalogError(f"{path}: {name!r} is not a standard field ({', '.join(FIELDS)}).")
    return settings
