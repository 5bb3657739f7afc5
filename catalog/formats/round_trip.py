"""Encodes and reads the metadata that lets a catalog's export import again to identical records.

JSON Lines and CSV have a column for every field. The citation formats and MARC do not, so each
entry gets a round-trip note: a JSON object with the record's stamp, its topic, and the fields that
the format's own tags do not reproduce exactly.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from catalog.formats.crosswalk import NO_CONTENT
from catalog.model import cleaning
from catalog.model.fields import Cleaner
from catalog.model.record import FIELDS, LIST_FIELDS, Record
from catalog.model.reports import Reject

HEADER = ("id", *FIELDS, "topic_path", "topic", "stamp")
NOTE_NAME = "cluster-catalog"
NOTE_START = '{"stamp":'

_COLUMN_PREFIX = "columns."
_COULD_BE_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r]")
_LISTED_VALUE = re.compile(r"(?:\\.|[^;])+")
_CLEANERS: dict[str, Cleaner] = (
    {name: field.clean for name, field in FIELDS.items()}
    | dict.fromkeys(LIST_FIELDS, cleaning.values)
    | dict.fromkeys(("title", "original_title", "stamp"), cleaning.line)
)


def is_catalog_export(names: Iterable[str]) -> bool:
    """Whether these column names or keys are those of a catalog's CSV or JSON Lines export."""
    return "stamp" in names and ("topic_path" in names or "source_id" in names)


def from_object(item: Mapping[str, Any], place: str, original: str) -> Record | Reject:
    """Read an object of a JSON Lines export. Unknown keys are kept as columns."""
    added = {name: cell for name, cell in item.items() if name not in (*HEADER, "columns")}
    columns = _columns(item.get("columns")) | _columns(added)
    return _checked(Record(**_fields(item), columns=columns, original=original), place)


def from_row(row: Mapping[str, object], place: str, original: str) -> Record | Reject:
    """Read a row of a CSV export, undoing `csv_cell` and `csv_heading`."""
    item: dict[str, Any] = {"columns": {}}
    for heading, cell in row.items():
        name, text = heading.removeprefix("'"), cleaning.prose(cell).removeprefix("'")
        if name in LIST_FIELDS:
            item[name] = [re.sub(r"\\([\\;])", r"\1", v) for v in _LISTED_VALUE.findall(text)]
        elif name in HEADER:
            item[name] = text
        else:
            item["columns"][name.removeprefix(_COLUMN_PREFIX)] = text
    return from_object(item, place, original)


def csv_cell(value: object) -> str:
    """A CSV cell. An apostrophe stops a spreadsheet from running it as a formula."""
    if isinstance(value, list | tuple):
        value = "; ".join(item.replace("\\", "\\\\").replace(";", "\\;") for item in value)
    text = "" if value is None else str(value)
    return f"'{text}" if _COULD_BE_FORMULA.match(text) else text


def csv_heading(column: str) -> str:
    """The CSV heading of a column, prefixed if it could be mistaken for a field."""
    clashes = column in HEADER or column.startswith(_COLUMN_PREFIX)
    return csv_cell(_COLUMN_PREFIX + column if clashes else column)


def differing_fields(record: Record, read_back: Record | Reject) -> dict[str, Any]:
    """The record's values for the fields in which `read_back` differs from it."""
    other = read_back if isinstance(read_back, Record) else Record()
    names = (*FIELDS, "columns")
    return {n: getattr(record, n) for n in names if getattr(record, n) != getattr(other, n)}


def original_cells(record: Record) -> dict[str, Any]:
    """The row or object that a record was read from. Empty if it came in another form."""
    try:
        cells = json.loads(record.original, strict=False) if record.original[:1] == "{" else {}
    except (ValueError, RecursionError):
        return {}
    return dict(cells)


def as_original(cells: Mapping[str, object]) -> str:
    return cleaning.without_surrogates(json.dumps(cells, ensure_ascii=False))


def has_cell(row: Record, field: str) -> bool:
    """Whether an exported row has a cell for the field, even an empty one."""
    cells = original_cells(row)
    return field in cells or not is_catalog_export(cells)


def has_column(row: Record, column: str) -> bool:
    return column in row.columns or has_cell(row, csv_heading(column)) or has_cell(row, "columns")


def as_reimported(record: Record) -> Record:
    """The record as its unedited export would be read."""
    fields = _fields({name: getattr(record, name) for name in FIELDS})
    return Record(**fields, columns=_columns(record.columns))


def apply_note(entry: Record | Reject, note: object, place: str, original: str) -> Record | Reject:
    """Override the entry's fields with those in its round-trip note."""
    try:
        item = json.loads(note, strict=False) if isinstance(note, str) else note
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, Mapping):
        return Reject(place, f"its {NOTE_NAME} note is damaged; delete the note to import the rest")
    changes = _fields(item)
    if "columns" in item:
        changes["columns"] = _columns(item["columns"])
    record = entry if isinstance(entry, Record) else Record(original=original)
    return _checked(replace(record, **changes), place)


def _fields(item: Mapping[str, Any]) -> dict[str, Any]:
    return {name: clean(item[name]) for name, clean in _CLEANERS.items() if name in item}


def _columns(given: object) -> dict[str, str]:
    cells = given.items() if isinstance(given, Mapping) else ()
    return {cleaning.line(name): text for name, cell in cells if (text := cleaning.prose(cell))}


def _checked(record: Record, place: str) -> Record | Reject:
    has_content = record.title or record.abstract or record.text
    return record if has_content else Reject(place, NO_CONTENT)
