"""Finds a table's header among its first rows, which also tells a table from prose."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

from catalog.formats.columns import column_mapping_of
from catalog.formats.files import MAX_RECORD_CHARACTERS
from catalog.formats.mapper import Mapper

ROWS_SEARCHED = 50
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Header:
    row: int
    """Counted from 0."""
    names: tuple[str, ...]
    known: int
    """How many of the names fill a field: none without a title or text, or ids to delete."""


def find_header(rows: Sequence[list[str]], mapper: Mapper) -> Header:
    """The row with the most column names that we know, or else the first of several cells."""
    widest, headers = 0, []
    for number, cells in enumerate(rows):
        layout, width = column_mapping_of(tuple(cells), mapper.chosen), _width(cells)
        known = len(layout.fields) if layout.has_content else 0
        if layout.lists_deletions:
            known = len(cells)
        # One known name under a row just as wide is a cell that happens to say "Text".
        if known == 1 and widest >= max(2, width):
            known = 0
        headers.append(Header(number, tuple(cells), known))
        widest = max(widest, width)
        if known > 3:
            break
    return max(headers, key=_merit, default=Header(0, (), 0))


def find_header_line(text: str, mapper: Mapper) -> tuple[Header, str]:
    """The header among the first lines of the text, and its separator."""
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines = text.split("\n", ROWS_SEARCHED)[:ROWS_SEARCHED]
    readings = [
        (find_header([split_line(line, separator) for line in lines], mapper), separator)
        for separator in _SEPARATORS
        if separator == "," or any(separator in line for line in lines)
    ]
    return max(readings, key=lambda reading: _merit(reading[0]))


def _merit(header: Header) -> tuple[int, bool, int]:
    return header.known, not header.known and _width(header.names) > 1, -header.row


def _width(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])
