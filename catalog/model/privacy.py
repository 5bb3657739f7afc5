"""`PublicFields`, which strips a record of its private fields and of values that reveal them."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from catalog.model.record import FIELDS, Record

_RULES_VERSION = 2
"""Increment when less is to be public. Indexes are then rebuilt, and topic labels checked."""

_MIN_DISTINCTIVE_LENGTH = 6
"""A value with fewer letters and digits occurs inside other values by coincidence."""
_PUNCTUATION = re.compile(r"[\W_]+")
_ISBN = re.compile(r"(?:97[89])?(\d{9})[\dx]")
_URL_SEPARATORS = re.compile(r"[/?&=#]")


@dataclass(frozen=True)
class PublicFields:
    """Which fields and columns may reach the index, labels, pages, API and downloads."""

    hidden: tuple[str, ...] = ()
    """The fields that are private, which may include the source id."""
    columns: tuple[str, ...] = ()
    """The columns that the owner has made public, in lower case."""

    @property
    def signature(self) -> str:
        """Stored with data derived from the public fields, to detect a change in them."""
        return json.dumps([self.hidden, self.columns, _RULES_VERSION])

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
        if private_keys := [
            key for name in self._identifying for key in _keys(record, name) if key
        ]:
            changes = _redactions(private_keys, record, shown, changes)
        return replace(record, **changes)

    @cached_property
    def _blanks(self) -> dict[str, Any]:
        return {name: getattr(Record(), name) for name in self.hidden}

    @cached_property
    def _identifying(self) -> list[str]:
        return [name for name in self.hidden if FIELDS[name].is_identifying]


def _redactions(
    private_keys: list[str], record: Record, columns: dict[str, str], blanked: dict[str, Any]
) -> dict[str, Any]:
    """`blanked`, plus a new value for each other field that reveals one of the private keys."""
    changes = dict(blanked)
    if record.identifiers and "identifiers" not in blanked:
        keys = dict(zip(record.identifiers, _keys(record, "identifiers"), strict=True))
        revealing = {given: key for given, key in keys.items() if _overlaps(key, private_keys)}
        changes["identifiers"] = tuple(given for given in keys if given not in revealing)
        private_keys = [*private_keys, *revealing.values()]
    if "source_id" not in blanked and _overlaps(_key(record.source_id), private_keys):
        changes["source_id"] = ""
    if record.url and "url" not in blanked and _url_reveals(record.url, private_keys):
        changes["url"] = ""
    # These are not derived from other values, so only an exact copy counts.
    for name in ("call_number", "location"):
        if (value := getattr(record, name)) and name not in blanked and _key(value) in private_keys:
            changes[name] = ""
    changes["columns"] = {
        name: cell for name, cell in columns.items() if _key(cell) not in private_keys
    }
    return changes


def _keys(record: Record, field: str) -> list[str]:
    if field == "identifiers":
        return [_key(identifier.split(":", 1)[-1]) for identifier in record.identifiers]
    return list(map(_key, *FIELDS[field].texts([record])))


def _key(value: str) -> str:
    """A comparison key: the value's letters and digits, in lower case.

    A doi.org link gives its DOI, and an ISBN the nine digits that its two forms share.
    """
    key = unquote(value).casefold().rpartition("doi.org/")[2]
    if not key.isalnum():
        key = _PUNCTUATION.sub("", key)
    return isbn[1] if (isbn := _ISBN.fullmatch(key)) else key


def _overlaps(key: str, private_keys: list[str]) -> bool:
    """Whether the key equals a private key, contains one, or is a distinctive part of one."""
    return key in private_keys or (
        len(key) >= _MIN_DISTINCTIVE_LENGTH
        and any(
            key in other or (len(other) >= _MIN_DISTINCTIVE_LENGTH and other in key)
            for other in private_keys
        )
    )


def _url_reveals(url: str, private_keys: list[str]) -> bool:
    """Whether a URL reveals a private key. A short key must be a whole segment: `/ebooks/84`."""
    if _overlaps(key := _key(url), private_keys):
        return True
    contained = {private_key for private_key in private_keys if private_key in key}
    return bool(contained) and not contained.isdisjoint(map(_key, _URL_SEPARATORS.split(url)))
