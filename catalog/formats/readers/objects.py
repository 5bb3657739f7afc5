"""JSON: an object a line, an array of objects, or an object that wraps such arrays."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import orjson

from catalog.formats import round_trip
from catalog.formats.crosswalk import Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile, too_long
from catalog.formats.mapper import Mapper
from catalog.formats.readers import csl, wrappers
from catalog.formats.readers.marc import structured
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
    opening = file.opening[_end_of(_COMMENTS, file.opening, 0) :]
    has_lines = _WHOLE_OBJECT.search(opening) or file.path.suffix in (".jsonl", ".ndjson")
    if has_lines and not _SPANS_LINES.match(opening):
        entries = _read_lines(file)
    else:
        entries = _read_whole(file.text(), file.mapper)
    for entry in entries:
        yield entry
        if isinstance(entry, Record):
            yield from _nested_in(entry, file.mapper)
            break
    yield from entries


def _nested_in(record: Record, mapper: Mapper) -> Iterator[Notice]:
    """Titled objects inside a record may be its chapters, or the records that the file is for."""
    if not record.columns or record.is_marc or record.stamp:
        return
    with suppress(RecursionError):
        for name, value in _parsed(record.original).items():
            inner = wrappers.items_in(value, mapper) if isinstance(value, dict) else []
            is_nested = wrappers.any_read(inner) or wrappers.has_records(value, mapper)
            if is_nested and name in record.columns:
                cause = f"the objects in {name!r} are kept as its private column, not as records"
                yield Notice(repr(record.display_title[:60]), cause)


def read_objects(objects: Iterable[tuple[str, object]], mapper: Mapper) -> Iterator[Entry]:
    """Read (place, object) pairs that are already parsed."""
    for place, item in objects:
        try:
            original = cleaning.unicode(json.dumps(item, ensure_ascii=False, default=str))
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
    """The slower parser also takes NaN, raw tabs and a comma before the last brace."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return _DECODER.decode(re.sub(r",\s*\}$", "}", line))


def _read_whole(text: str, mapper: Mapper) -> Iterator[Entry]:
    """After a broken item, reading goes on at the next line that opens one at the same depth."""
    at = _end_of(_COMMENTS, text, 0)
    is_open = text.startswith("[", at)
    at += is_open
    indent = _INDENT.match(text, at)
    next_item = re.compile(rf"\n{indent[1] if indent else ''}\{{")
    number, end = 0, at
    while (at := _end_of(_BETWEEN_ITEMS, text, at)) < len(text):
        number += 1
        try:
            item, end = _DECODER.raw_decode(text, at)
            yield from _entries(item, f"item {number}", text[at:end], mapper)
            at = end
        except (ValueError, RecursionError) as error:
            following = next_item.search(text, at)
            place = f"item {number}, line {getattr(error, 'lineno', '?')}"
            yield _invalid(place if following else f"{place}, and all that follows", error)
            at = following.start() if following else len(text)
            is_open = is_open and bool(following)
    if is_open and "]" not in text[end:]:
        yield Incomplete("the end", "the file is cut short: its array is never closed")


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _invalid(place: str, error: Exception) -> Reject:
    return Reject(place, f"not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}")


def _entries(item: object, place: str, original: str, mapper: Mapper) -> Iterable[Entry]:
    if not isinstance(item, (dict, Mapping)):
        if isinstance(item, list) and wrappers.has_records(item, mapper):
            return _read_wrapped(wrappers.numbered(item), place, mapper)
        return [Reject(place, "not an object with named fields")]
    if round_trip.is_ours(item):
        return [round_trip.from_object(item, place, original)]
    if "leader" in item and "fields" in item:
        return [structured.from_json(item, place, mapper)]
    if csl.is_item(item):
        return [csl.from_item(item, place, original, mapper)]
    layout = mapper.layout(tuple(item))
    if not layout.has_content or wrappers.has_list(item, mapper):
        wrapped = wrappers.items_in(item, mapper)
        if wrappers.any_read(wrapped):
            return _read_wrapped(wrapped, place, mapper)
    cells = list(item.values())
    if not (layout.has_content or layout.status(cells)):
        return [Reject(place, layout.complaint)]
    return [layout.read(cells, place, original)]


def _read_wrapped(wrapped: wrappers.Items, place: str, mapper: Mapper) -> Iterator[Entry]:
    for path, value in wrapped:
        if value is wrappers.LEFT_OUT:
            yield Notice(f"{place}, {path}", "left out, since it is no list of records with titles")
        else:
            yield from read_objects([(f"{place}, {path}", value)], mapper)
