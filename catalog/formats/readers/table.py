"""Delimited tables, with any usual separator and any notes above the header."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import orjson

from catalog.errors import UnreadableError
from catalog.formats import round_trip
from catalog.formats.columns import column_mapping_of
from catalog.formats.crosswalk import Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.headers import find_header_line, split_line
from catalog.formats.mapper import Mapper
from catalog.model.reports import Notice, Reject

_NO_VALUE = frozenset({"NULL", "\\N", "N/A", "#N/A", "NaN"})
"""What databases and spreadsheets write in an empty cell."""
_NUMBERED = re.compile(r"[^\s\d]*\d\S*")


def read(file: InputFile) -> Iterator[Entry]:
    header, separator = find_header_line(file.opening, file.mapper)
    if not header.known:
        raise UnreadableError(column_mapping_of(header.names).complaint)
    lines, notices = islice(file.lines(ends=""), header.row, None), list[Notice]()
    rows = _rows(lines, separator, header.row + 1, len(header.names), notices)
    _, names = next(rows)
    yield from read_rows(names, rows, "line", file.mapper)
    yield from notices


def read_rows(
    header: list[str], rows: Iterable[tuple[int, list[str]]], unit: str, mapper: Mapper
) -> Iterator[Entry]:
    """Each row comes with its number. `unit` says what that counts."""
    layout, width, is_ours = mapper.layout(tuple(header)), len(header), round_trip.is_ours(header)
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
            yield round_trip.from_row(row, place, original)
            continue
        if not _NO_VALUE.isdisjoint(cells):
            cells = ["" if cell in _NO_VALUE else cell for cell in cells]
        yield layout.read(cells, place, original)


def _rows(
    lines: Iterable[str], separator: str, number: int, width: int, notices: list[Notice]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. A stray quote spoils no line but its own.

    Where a stray quote cannot be told from a cell of several lines, `notices` gets one more.
    """
    lines = iter(lines)
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        with suppress(csv.Error):
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                if len(taken) > 1 and (inside := _rows_within(taken, separator, width)):
                    if len(cells) != width or _share_a_numbered_column(inside):
                        notices.append(Notice(f"line {number}", "a stray quote was read as text"))
                        break
                    cause = (
                        f"a quoted cell runs on to line {number + len(taken) - 1}, over lines that"
                        " look like rows; if they are, remove the quote"
                    )
                    notices.append(Notice(f"line {number}", cause))
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        yield number, _split_loosely(taken[0], separator)
        number += 1
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _rows_within(lines: list[str], separator: str, width: int) -> list[list[str]]:
    """Those of one row's lines that are whole rows by themselves, if most of them are."""
    written = [line for line in lines if line.strip()]
    wide = (line for line in written if line.count(separator) >= width - 1 > 0)
    rows = [row for line in wide if len(row := _split_loosely(line, separator)) == width]
    return rows if 2 * len(rows) > len(written) else []


def _share_a_numbered_column(rows: list[list[str]]) -> bool:
    """Whether ids, years or the like stand one under another, as they do not in prose."""
    return any(
        all(map(_NUMBERED.fullmatch, column)) and len({re.sub(r"\d+", "", c) for c in column}) == 1
        for column in zip(*rows, strict=True)
    )


def _split_loosely(line: str, separator: str) -> list[str]:
    """Split a line whose quotes break the rules, reading an unmatched quote as text."""
    if line.count('"') % 2 or len(line) > MAX_RECORD_CHARACTERS:
        return line.rstrip("\r\n").split(separator)
    return split_line(line, separator)
