"""Finds the header row and separator of a table among the first rows of a file or sheet."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass

from catalog.formats.column_names import column_mapping_of
from catalog.formats.input_file import MAX_RECORD_CHARACTERS
from catalog.formats.mapper import Mapper

ROWS_SEARCHED = 50
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class TableHeader:
    row: int
    """Counted from 0."""
    names: tuple[str, ...]
    known_columns: int
    """How many names fill a field. 0 unless the columns give content or list deletions.
    """


def find_header(rows: Sequence[list[str]], mapper: Mapper) -> TableHeader:
    """The row with the most known column names, or else the first row with several cells."""
    widest, headers = 0, []
    for number, cells in enumerate(rows):
        mapping, width = column_mapping_of(tuple(cells), mapper.overrides), _width(cells)
        known_columns = len(mapping.fields) if mapping.has_content else 0
        if mapping.lists_deletions:
            known_columns = len(cells)
        # One known name under a row just as wide is a cell that happens to say "Text".
        if known_columns == 1 and widest >= max(2, width):
            known_columns = 0
        headers.append(TableHeader(number, tuple(cells), known_columns))
        widest = max(widest, width)
        if known_columns > 3:
            break
    return max(headers, key=_score, default=TableHeader(0, (), 0))


def find_header_line(text: str, mapper: Mapper) -> tuple[TableHeader, str]:
    """The header among the first lines of the text, and its separator."""
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines = text.split("\n", ROWS_SEARCHED)[:ROWS_SEARCHED]
    candidates = [
        (find_header([split_line(line, separator) for line in lines], mapper), separator)
        for separator in _SEPARATORS
        if separator == "," or any(separator in line for line in lines)
    ]
    return max(candidates, key=lambda candidate: _score(candidate[0]))


def _score(header: TableHeader) -> tuple[int, bool, int]:
    return header.known_columns, not header.known_columns and _width(header.names) > 1, -header.row


def _width(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])
