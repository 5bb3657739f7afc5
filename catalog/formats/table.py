"""Delimited tables, with any usual separator and any notes above the header."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

import orjson

from catalog.errors import UnreadableError
from catalog.formats.columns import Entry, layout_of
from catalog.formats.files import MAX_RECORD_CHARACTERS, TextFile
from catalog.reports import Reject

_SEPARATORS = ",;\t|"


def read_table(file: TextFile) -> Iterator[Entry]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines_above, separator = _find_header(file.first_lines)
    rows = _rows(islice(file.lines, lines_above, None), separator, lines_above + 1)
    _, header = next(rows)
    layout = layout_of(tuple(header))
    width = len(header)
    for number, cells in rows:
        if not any(map(str.strip, cells)) or cells == header:
            continue
        place = f"line {number}"
        if any(map(str.strip, cells[width:])):
            yield Reject(place, f"{len(cells)} cells under {width} columns; is a quote missing?")
        else:
            original = orjson.dumps(dict(zip(layout.names, cells, strict=False))).decode()
            yield layout.read(cells, place, original)


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The line and separator that give the most column names that we know."""
    readings = {
        (number, separator): _split(line, separator)
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
    }

    def names_known(choice: tuple[int, str]) -> int:
        number, separator = choice
        layout = layout_of(tuple(readings[choice]))
        if not layout.has_content:
            return 0
        # One known name under a row just as wide is a cell that happens to say "Text".
        above = (_width(readings[earlier, separator]) for earlier in range(number))
        if len(layout.fields) == 1 and max(above, default=0) >= max(2, _width(readings[choice])):
            return 0
        return len(layout.fields)

    best = max(readings, key=names_known)
    if not names_known(best):
        top = next(number for number, line in enumerate(lines) if line.strip())
        names = max((readings[top, separator] for separator in _SEPARATORS), key=len)
        raise UnreadableError(layout_of(tuple(names)).complaint)
    return best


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
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _split_loosely(taken[0], separator)
            number += 1
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()


def _width(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def _split_loosely(line: str, separator: str) -> list[str]:
    """Split a line whose quotes break the rules, reading an unmatched quote as text."""
    if line.count('"') % 2:
        return line.rstrip("\r\n").split(separator)
    return _split(line, separator)
