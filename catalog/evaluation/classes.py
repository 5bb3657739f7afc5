"""Reads a column of the records as the ground-truth classes that a tree is scored against."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catalog.errors import CatalogError
from catalog.formats.column_names import column_mapping_of
from catalog.model import cleaning
from catalog.model.record import FIELDS, Record
from catalog.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class Classes:
    column: str
    codes: Ints
    """Each record's class, numbered from 0, or -1 if its cell is empty."""


def read_classes(records: Iterable[Record], column: str) -> Classes:
    """Each record's class: the first value of its cell in the column, in any letter case.

    An imported column of this name takes precedence over the standard field that it maps to.
    """
    wanted, field = column.strip().casefold(), _standard_field(column)
    in_column, in_field = [], []
    names: dict[str, str] = {}
    for record in records:
        names |= {name: name for name in FIELDS if name not in names and getattr(record, name)}
        names |= {name.casefold(): name for name in record.columns}
        cell = next((c for name, c in record.columns.items() if name.casefold() == wanted), "")
        in_column.append(_first_value(cleaning.values(cell)) if cell else "")
        in_field.append(_first_value(getattr(record, field)) if field else "")

    name, values = (wanted, in_column) if any(in_column) else (field, in_field)
    if not (name and any(values)):
        known = ", ".join(sorted(names.values(), key=str.casefold))
        raise CatalogError(f"No record has a value in {column!r}. The columns are {known}.")
    codes = {value: code for code, value in enumerate(sorted(set(values) - {""}))}
    return Classes(names[name], np.array([codes.get(value, -1) for value in values]))


def _standard_field(column: str) -> str | None:
    """The standard field that a column of this name fills: "Keywords" is `subjects`."""
    return next((field for field, _ in column_mapping_of((column,)).fields.values()), None)


def _first_value(value: object) -> str:
    if isinstance(value, tuple):
        value = value[0] if value else None
    return cleaning.line(value).casefold()
