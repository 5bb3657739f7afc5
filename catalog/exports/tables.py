"""Writes the JSON Lines and CSV export formats, which hold every field and column."""

import csv
import io
from collections.abc import Iterable, Iterator

import orjson

from catalog.exports.selection import ExportRecord
from catalog.formats import round_trip


def write_jsonl(items: Iterable[ExportRecord]) -> Iterator[str]:
    for item in items:
        yield orjson.dumps(item.as_json(), option=orjson.OPT_APPEND_NEWLINE).decode()


def write_csv(items: Iterable[ExportRecord]) -> Iterator[str]:
    """Iterates over the items twice, since the header must name all their columns.

    Excel reads the file as UTF-8 only if it starts with a byte order mark.
    """
    columns = list(dict.fromkeys(name for item in items for name in item.record.columns))
    yield "\ufeff" + _line([*round_trip.HEADER, *map(round_trip.csv_heading, columns)])
    for item in items:
        row = item.as_json()
        cells = [*map(row.get, round_trip.HEADER), *map(item.record.columns.get, columns)]
        yield _line(map(round_trip.csv_cell, cells))


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
