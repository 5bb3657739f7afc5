"""The part of a record that the public may see."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from catalog.model.record import FIELDS, Record

_RULES = 2
"""Raise this when less is to be public. Indexes are then rebuilt, and topics' names checked."""

_DISTINCTIVE = 6
"""A value with fewer letters and digits turns up inside others by chance."""
_PUNCTUATION = re.compile(r"[\W_]+")
_ISBN = re.compile(r"(?:97[89])?(\d{9})[\dx]")
_PARTS_OF_A_LINK = re.compile(r"[/?&=#]")


@dataclass(frozen=True)
class PublicFields:
    """The one list of what may reach the index, labels, pages, API and downloads."""

    hidden: tuple[str, ...] = ()
    """The source id and standard fields, where the owner has taken them off the list."""
    columns: tuple[str, ...] = ()
    """Other columns that the owner has put on it, in lower case."""

    @property
    def signature(self) -> str:
        """Stored beside what is made from the public fields, to tell when they have changed."""
        return json.dumps([self.hidden, self.columns, _RULES])

    def view(self, record: Record) -> Record:
        """The record without what is private, and without the fields that repeat any of it."""
        if not (self.hidden or record.columns or record.original):
            return record
        shown: dict[str, str] = {}
        changes: dict[str, Any] = self._blanks | {"columns": shown, "original": ""}
        source_id = record.source_id.lower()
        for name, cell in record.columns.items():
            if name.lower() in self.columns:
                shown[name] = cell
            elif len(cell) == len(source_id) and cell.lower() == source_id:
                changes["source_id"] = ""
        if "location" in self.hidden and record.location.lower() == source_id:
            changes["source_id"] = ""
        if secrets := [key for name in self._identifying for key in _keys(record, name) if key]:
            changes = _without(secrets, record, shown, changes)
        return replace(record, **changes)

    @cached_property
    def _blanks(self) -> dict[str, Any]:
        return {name: getattr(Record(), name) for name in self.hidden}

    @cached_property
    def _identifying(self) -> list[str]:
        return [name for name in self.hidden if FIELDS[name].is_identifying]


def _without(
    secrets: list[str], record: Record, columns: dict[str, str], blanked: dict[str, Any]
) -> dict[str, Any]:
    """`blanked`, and a new value for each other field that carries one of the secrets."""
    changes = dict(blanked)
    if record.identifiers and "identifiers" not in blanked:
        keys = dict(zip(record.identifiers, _keys(record, "identifiers"), strict=True))
        carriers = {given: key for given, key in keys.items() if _overlaps(key, secrets)}
        changes["identifiers"] = tuple(given for given in keys if given not in carriers)
        secrets = [*secrets, *carriers.values()]
    if "source_id" not in blanked and _overlaps(_key(record.source_id), secrets):
        changes["source_id"] = ""
    if record.url and "url" not in blanked and _links_to(record.url, secrets):
        changes["url"] = ""
    # These are not made from other values, so only a copy counts.
    for name in ("call_number", "location"):
        if (value := getattr(record, name)) and name not in blanked and _key(value) in secrets:
            changes[name] = ""
    changes["columns"] = {name: cell for name, cell in columns.items() if _key(cell) not in secrets}
    return changes


def _keys(record: Record, field: str) -> list[str]:
    if field == "identifiers":
        return [_key(identifier.split(":", 1)[-1]) for identifier in record.identifiers]
    return [_key(getattr(record, field))]


def _key(value: str) -> str:
    """Its letters and digits. A doi.org link is its DOI, and an ISBN what its two lengths share."""
    key = unquote(value).casefold().rpartition("doi.org/")[2]
    if not key.isalnum():
        key = _PUNCTUATION.sub("", key)
    return isbn[1] if (isbn := _ISBN.fullmatch(key)) else key


def _overlaps(key: str, secrets: list[str]) -> bool:
    """Whether it is one of the secrets, holds one, or is a distinctive part of one."""
    return key in secrets or (
        len(key) >= _DISTINCTIVE
        and any(key in other or (len(other) >= _DISTINCTIVE and other in key) for other in secrets)
    )


def _links_to(url: str, secrets: list[str]) -> bool:
    """A short value counts where it is a whole step of the path, as in `/ebooks/84`."""
    if _overlaps(key := _key(url), secrets):
        return True
    held = {secret for secret in secrets if secret in key}
    return bool(held) and not held.isdisjoint(map(_key, _PARTS_OF_A_LINK.split(url)))
