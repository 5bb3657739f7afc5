"""Delimited tables, with any usual separator and any notes above the header."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import orjson

from catalog.errors import UnreadableError
from catalog.formats import own
from catalog.formats.columns import layout_of
from catalog.formats.crosswalk import Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.mapper import Mapper
from catalog.reports import Reject

ROWS_SEARCHED = 50
_SEPARATORS = ",;\t|"
_NO_VALUE = frozenset({"NULL", "\\N", "N/A", "#N/A", "NaN"})
"""What databases and spreadsheets write in an empty cell."""


@dataclass(frozen=True)
class Header:
    row: int
    """Counted from 0."""
    names: tuple[str, ...]
    known: int
    """How many of the names fill a field: none unless one of them gives a title or text."""


def read(file: InputFile) -> Iterator[Entry]:
    header, separator = find_header_line(file.opening, file.mapper)
    if not header.known:
        raise UnreadableError(layout_of(header.names).complaint)
    rows = _rows(islice(file.lines(ends=""), header.row, None), separator, header.row + 1)
    _, names = next(rows)
    yield from read_rows(names, rows, "line", file.mapper)


def read_rows(
    header: list[str], rows: Iterable[tuple[int, list[str]]], unit: str, mapper: Mapper
) -> Iterator[Entry]:
    """Each row comes with its number. `unit` says what that counts."""
    layout, width, is_ours = mapper.layout(tuple(header)), len(header), own.is_ours(header)
    for number, cells in rows:
        if not any(map(str.strip, cells)) or cells == header:
            continue
        place = f"{unit} {number}"
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                cause = f"{len(cells)} cells under {width} columns; a quote may be missing"
                yield Reject(place, cause)
                continue
            cells = (cells + [""] * width)[:width]
        row = dict(zip(layout.names, cells, strict=True))
        original = orjson.dumps(row).decode()
        if is_ours:
            yield own.from_row(row, place, original)
            continue
        if not _NO_VALUE.isdisjoint(cells):
            cells = ["" if cell in _NO_VALUE else cell for cell in cells]
        yield layout.read(cells, place, original)


def find_header(rows: Sequence[list[str]], mapper: Mapper) -> Header:
    """The row with the most column names that we know, or else the first of several cells."""
    widest, headers = 0, []
    for number, cells in enumerate(rows):
        layout, width = layout_of(tuple(cells), mapper.chosen), _width(cells)
        known = len(layout.fields) if layout.has_content else 0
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
        (find_header([_split(line, separator) for line in lines], mapper), separator)
        for separator in _SEPARATORS
        if separator == "," or any(separator in line for line in lines)
    ]
    return max(readings, key=lambda reading: _merit(reading[0]))


def _merit(header: Header) -> tuple[int, bool, int]:
    return header.known, not header.known and _width(header.names) > 1, -header.row


def _rows(lines: Iterable[str], separator: str, number: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. A stray quote spoils no line but its own."""
    lines = iter(lines)
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _split_loosely(taken[0], separator)
            number += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()


def _width(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def _split_loosely(line: str, separator: str) -> list[str]:
    """Split a line whose quotes break the rules, reading an unmatched quote as text."""
    if line.count('"') % 2 or len(line) > MAX_RECORD_CHARACTERS:
        return line.rstrip("\r\n").split(separator)
    return _split(line, separator)
