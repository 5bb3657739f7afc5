"""What staff have put right in a record. It lies on top of whatever is imported, then or later."""

import json
import re
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from catalog.errors import CatalogError
from catalog.record import LIST_FIELDS, STANDARD_FIELDS

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def of(db: Connection, number: int) -> dict[str, Any]:
    """Each row holds all the corrections of its time, so the last one counts."""
    query = "SELECT fields FROM corrections WHERE record = ? ORDER BY rowid DESC"
    (fields,) = db.execute(query, (number,)).fetchone() or ("{}",)
    return dict(json.loads(fields))


def put(db: Connection, number: int, fields: Mapping[str, object]) -> None:
    values = json.dumps({name: _value(name, given) for name, given in fields.items()})
    db.execute("INSERT INTO corrections (record, fields) VALUES (?, ?)", (number, values))


def _value(name: str, given: object) -> object:
    """A list may come as text, with an item on each line."""
    if name not in STANDARD_FIELDS:
        raise CatalogError(f"{name!r} is not a standard field ({', '.join(STANDARD_FIELDS)}).")
    items = given if isinstance(given, list | tuple) else [] if given is None else [given]
    text = _CONTROL_CHARACTERS.sub("", "\n".join(map(str, items))).strip()
    if name in LIST_FIELDS:
        return [line.strip() for line in text.splitlines() if line.strip()]
    if name == "year":
        if not re.fullmatch("([1-9][0-9]{0,3})?", text):
            raise CatalogError(f"A year looks like 1851, not {text[:30]!r}.")
        return int(text) if text else None
    if name == "url" and text and not re.fullmatch(r"https?://\S+", text):
        raise CatalogError("A link starts with http:// or https://, and has no spaces.")
    return text
