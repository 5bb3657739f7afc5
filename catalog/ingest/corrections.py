"""Cleans, merges and diffs staff's corrections, the layer of values above an imported record."""

import re
from collections.abc import Mapping
from sqlite3 import Connection

from catalog.errors import CatalogError
from catalog.model import cleaning
from catalog.model.record import CORRECTABLE_FIELDS, FIELDS, LIST_FIELDS, Record
from catalog.store import corrections
from catalog.store.corrections import Corrections

_EXPECTED = {
    "year": "A year looks like 1851",
    "url": "A link starts with http:// or https://",
}


def cleaned(fields: Mapping[str, object]) -> Corrections:
    """Clean the values as an import would. One that cleaning would empty is refused."""
    return {name: _cleaned(name, given) for name, given in fields.items()}


def with_columns(fields: Corrections, columns: Mapping[str, object]) -> Corrections:
    """Corrections of these fields and columns. The key "columns" is left out if it is empty."""
    return fields | {"columns": columns} if columns else fields


def overlaid(lower: Corrections, upper: Corrections) -> Corrections:
    return with_columns(lower | upper, {**lower.get("columns", {}), **upper.get("columns", {})})


def differences(before: Record, after: Record) -> Corrections:
    """The corrections that turn `before` into `after`."""
    names = (name for name in CORRECTABLE_FIELDS if getattr(before, name) != getattr(after, name))
    columns = {
        name: after.columns.get(name, "")
        for name in {**before.columns, **after.columns}
        if before.columns.get(name) != after.columns.get(name)
    }
    return with_columns({name: getattr(after, name) for name in names}, columns)


def correct(db: Connection, number: int, fields: Mapping[str, object] | None) -> None:
    """Add to the record's corrections. None removes them all."""
    present = corrections.of(db, number)
    if fields is None and not present:
        return
    corrections.put(db, number, {} if fields is None else overlaid(present, cleaned(fields)))


def _cleaned(name: str, given: object) -> object:
    """A list may come as text, with an item on each line."""
    if name not in CORRECTABLE_FIELDS:
        raise CatalogError(f"{name!r} is not a standard field ({', '.join(CORRECTABLE_FIELDS)}).")
    items = list(given) if isinstance(given, list | tuple) else [given]
    clean, texts = FIELDS[name].clean, list(filter(None, map(cleaning.prose, items)))
    if name == "year" and re.fullmatch("[1-9][0-9]{0,3}", "".join(texts)):
        return int("".join(texts))
    if name in LIST_FIELDS and isinstance(given, list | tuple):
        value = clean(texts)
    else:
        value = clean("\n".join(texts))
    if texts and not value:
        expected = _EXPECTED.get(name, "A file's path is never made public")
        raise CatalogError(f"Cannot set {name} to {texts[0][:40]!r}. {expected}.")
    return value
