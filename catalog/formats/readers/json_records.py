"""Reads JSON records: one object per line, an array of objects, or arrays in a wrapper object."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import orjson

from catalog.formats import round_trip
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile, too_long
from catalog.formats.mapper import Mapper
from catalog.formats.readers import csl, json_wrappers
from catalog.formats.readers.marc import text_formats
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Incomplete, Notice, Reject

_DECODER = json.JSONDecoder(strict=False)
_WHOLE_OBJECT = re.compile(r'^\{\s*".*\}[ \t,]*$', re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s|(?://|#|```).*+)*+")
_BETWEEN_ITEMS = re.compile(r"(?:[\s,\]\x1a]|(?://|#|```).*+)*+")
_SPANS_LINES = re.compile(r"\[|\{\s*\n|.*[\[{]\s*\n")
_INDENT = re.compile(r"\s*\n([ \t]*)")


def read(file: InputFile) -> Iterator[Entry]:
    start = file.head_text[_end_of(_COMMENTS, file.head_text, 0) :]
    has_lines = _WHOLE_OBJECT.search(start) or file.path.suffix in (".jsonl", ".ndjson")
    if has_lines and not _SPANS_LINES.match(start):
        entries = _read_lines(file)
    else:
        entries = _read_whole(file.text(), file.mapper)
    for entry in entries:
        yield entry
        if isinstance(entry, Record):
            yield from _nested_record_notices(entry, file.mapper)
            break
    yield from entries


def _nested_record_notices(record: Record, mapper: Mapper) -> Iterator[Notice]:
    """Report titled objects nested in a record: they may be chapters, or the intended records."""
    if not record.columns or record.is_marc or record.stamp:
        return
    with suppress(RecursionError):
        for name, value in _parsed(record.original).items():
            inner = json_wrappers.items_in(value, mapper) if isinstance(value, dict) else []
            is_nested = json_wrappers.has_readable(inner) or json_wrappers.has_records(
                value, mapper
            )
            if is_nested and name in record.columns:
                cause = f"the objects in {name!r} are kept as its private column, not as records"
                yield Notice(repr(record.display_title[:60]), cause)


def read_objects(objects: Iterable[tuple[str, object]], mapper: Mapper) -> Iterator[Entry]:
    """Read (place, object) pairs that are already parsed."""
    for place, item in objects:
        try:
            original = cleaning.without_surrogates(
                json.dumps(item, ensure_ascii=False, default=str)
            )
            yield from _entries(item, place, original, mapper)
        except (TypeError, ValueError, RecursionError) as error:
            yield Reject(place, f"cannot be kept as JSON: {error}")


def _read_lines(file: InputFile) -> Iterator[Entry]:
    for number, line in enumerate(file.lines(), 1):
        line = line.strip(" \t\n,\ufeff\x1a")
        if len(line) >= MAX_RECORD_CHARACTERS:
            yield too_long(f"line {number}")
        elif line and (line[0] == "{" or not _COMMENTS.fullmatch(line)):
            place = f"line {number}"
            try:
                yield from _entries(_parsed(line), place, line, file.mapper)
            except (ValueError, RecursionError) as error:
                yield _invalid(place, error)


def _parsed(line: str) -> Any:
    """Parse with orjson, or else with a slower parser that allows NaN, tabs and a final comma."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return _DECODER.decode(re.sub(r",\s*\}$", "}", line))


def _read_whole(text: str, mapper: Mapper) -> Iterator[Entry]:
    """Read a whole JSON text. After a broken item, resume at the next with the same indent."""
    position = _end_of(_COMMENTS, text, 0)
    is_open = text.startswith("[", position)
    position += is_open
    indent = _INDENT.match(text, position)
    next_item = re.compile(rf"\n{indent[1] if indent else ''}\{{")
    number, end = 0, position
    while (position := _end_of(_BETWEEN_ITEMS, text, position)) < len(text):
        number += 1
        try:
            item, end = _DECODER.raw_decode(text, position)
            yield from _entries(item, f"item {number}", text[position:end], mapper)
            position = end
        except (ValueError, RecursionError) as error:
            following = next_item.search(text, position)
            place = f"item {number}, line {getattr(error, 'lineno', '?')}"
            yield _invalid(place if following else f"{place}, and all that follows", error)
            position = following.start() if following else len(text)
            is_open = is_open and bool(following)
    if is_open and "]" not in text[end:]:
        yield Incomplete("the end", "the file is cut short: its array is never closed")


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    return found.end() if (found := pattern.match(text, position)) else position


def _invalid(place: str, error: Exception) -> Reject:
    return Reject(place, f"not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}")


def _entries(item: object, place: str, original: str, mapper: Mapper) -> Iterable[Entry]:
    if not isinstance(item, (dict, Mapping)):
        if isinstance(item, list) and json_wrappers.has_records(item, mapper):
            return _read_wrapped(json_wrappers.numbered(item), place, mapper)
        return [Reject(place, "not an object with named fields")]
    if round_trip.is_catalog_export(item):
        return [round_trip.from_object(item, place, original)]
    if "leader" in item and "fields" in item:
        return [text_formats.from_json(item, place, mapper)]
    if csl.is_item(item):
        return [csl.from_item(item, place, original, mapper)]
    mapping = mapper.column_mapping(tuple(item))
    if not mapping.has_content or json_wrappers.is_named_wrapper(item, mapper):
        wrapped = json_wrappers.items_in(item, mapper)
        if json_wrappers.has_readable(wrapped):
            return _read_wrapped(wrapped, place, mapper)
    cells = list(item.values())
    if not (mapping.has_content or mapping.status(cells)):
        return [Reject(place, mapping.no_content_message)]
    return [mapping.read(cells, place, original)]


def _read_wrapped(wrapped: json_wrappers.Items, place: str, mapper: Mapper) -> Iterator[Entry]:
    for path, value in wrapped:
        if value is json_wrappers.LEFT_OUT:
            yield Notice(f"{place}, {path}", "left out, since it is no list of records with titles")
        else:
            yield from read_objects([(f"{place}, {path}", value)], mapper)
