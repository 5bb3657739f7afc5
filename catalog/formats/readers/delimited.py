"""Reads CSV and TSV tables, with any common separator, notes above the header, or stray quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import orjson

from catalog.errors import UnreadableError
from catalog.formats import round_trip
from catalog.formats.column_names import column_mapping_of
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.table_header import find_header_line, split_line
from catalog.model.reports import Notice, Reject

_NO_VALUE = frozenset({"NULL", "\\N", "N/A", "#N/A", "NaN"})
"""What databases and spreadsheets write in an empty cell."""
_NUMBERED = re.compile(r"[^\s\d]*\d\S*")


def read(file: InputFile) -> Iterator[Entry]:
    header, separator = find_header_line(file.head_text, file.mapper)
    if not header.known_columns:
        raise UnreadableError(column_mapping_of(header.names).no_content_message)
    lines, notices = islice(file.lines(newline=""), header.row, None), list[Notice]()
    rows = _rows(lines, separator, header.row + 1, len(header.names), notices)
    _, names = next(rows)
    yield from read_rows(names, rows, "line", file.mapper)
    yield from notices


def read_rows(
    header: list[str], rows: Iterable[tuple[int, list[str]]], unit: str, mapper: Mapper
) -> Iterator[Entry]:
    """Read numbered rows under a header. `unit` names the numbers in messages, as "line" does."""
    mapping, width = mapper.column_mapping(tuple(header)), len(header)
    is_export = round_trip.is_catalog_export(header)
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
        row = dict(zip(mapping.names, cells, strict=True))
        original = orjson.dumps(row).decode()
        if is_export:
            yield round_trip.from_row(row, place, original)
            continue
        if not _NO_VALUE.isdisjoint(cells):
            cells = ["" if cell in _NO_VALUE else cell for cell in cells]
        yield mapping.read(cells, place, original)


def _rows(
    lines: Iterable[str], separator: str, number: int, width: int, notices: list[Notice]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its line number. A stray quote affects only its own line.

    Where a stray quote cannot be told from a multi-line cell, a notice is added to `notices`.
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
    """The lines of a multi-line row that are complete rows themselves, if most of them are."""
    non_blank = [line for line in lines if line.strip()]
    wide = (line for line in non_blank if line.count(separator) >= width - 1 > 0)
    rows = [row for line in wide if len(row := _split_loosely(line, separator)) == width]
    return rows if 2 * len(rows) > len(non_blank) else []


def _share_a_numbered_column(rows: list[list[str]]) -> bool:
    """Whether some column holds an id, year or the like in every row, which prose would not."""
    return any(
        all(map(_NUMBERED.fullmatch, column)) and len({re.sub(r"\d+", "", c) for c in column}) == 1
        for column in zip(*rows, strict=True)
    )


def _split_loosely(line: str, separator: str) -> list[str]:
    """Split a line whose quotes break the rules, reading an unmatched quote as text."""
    if line.count('"') % 2 or len(line) > MAX_RECORD_CHARACTERS:
        return line.rstrip("\r\n").split(separator)
    return split_line(line, separator)
