"""JSON: an object a line, an array of objects, or an object that wraps such an array."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from catalog.formats import cleaning, own
from catalog.formats.columns import layout_of
from catalog.formats.crosswalk import Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile, too_long
from catalog.formats.mapper import Mapper
from catalog.formats.readers import csl
from catalog.formats.readers.marc import structured
from catalog.reports import Reject

_DECODER = json.JSONDecoder(strict=False)
_WHOLE_OBJECT = re.compile(r'^\{\s*".*\}[ \t,]*$', re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s|(?://|#|```).*+)*+")
_BETWEEN_ITEMS = re.compile(r"(?:[\s,\]\x1a]|(?://|#|```).*+)*+")
_SPANS_LINES = re.compile(r"\[|\{\s*\n|.*[\[{]\s*\n")
_INDENT = re.compile(r"\s*\n([ \t]*)")
_WRAPPERS = frozenset({"records", "items", "results", "docs", "data", "message", "response"})


def read(file: InputFile) -> Iterator[Entry]:
    opening = file.opening[_end_of(_COMMENTS, file.opening, 0) :]
    has_lines = _WHOLE_OBJECT.search(opening) or file.path.suffix in (".jsonl", ".ndjson")
    if has_lines and not _SPANS_LINES.match(opening):
        return _read_lines(file)
    return _read_whole(file.text(), file.mapper)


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


def _parsed(line: str) -> object:
    """The slower parser also takes NaN, raw tabs and a comma before the last brace."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return _DECODER.decode(re.sub(r",\s*\}$", "}", line))


def _read_whole(text: str, mapper: Mapper) -> Iterator[Entry]:
    """After a broken item, reading goes on at the next line that opens one at the same depth."""
    at = _end_of(_COMMENTS, text, 0)
    at += text.startswith("[", at)
    indent = _INDENT.match(text, at)
    next_item = re.compile(rf"\n{indent[1] if indent else ''}\{{")
    number = 0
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


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _invalid(place: str, error: Exception) -> Reject:
    return Reject(place, f"not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}")


def _entries(item: object, place: str, original: str, mapper: Mapper) -> Iterable[Entry]:
    if not isinstance(item, (dict, Mapping)):
        return [Reject(place, "not an object with named fields")]
    if own.is_ours(item):
        return [own.from_object(item, place, original)]
    if "leader" in item and "fields" in item:
        return structured.from_json(item, place, mapper)
    if csl.is_item(item):
        return [csl.from_item(item, place, original, mapper)]
    layout = mapper.layout(tuple(item))
    may_wrap = not layout.has_content or "records" in item or "items" in item
    if may_wrap and (wrapped := _wrapped(item, mapper)):
        return read_objects(((f"{place}, record {key}", v) for key, v in wrapped), mapper)
    if not layout.has_content:
        return [Reject(place, layout.complaint)]
    return [layout.read(list(item.values()), place, original)]


def _wrapped(item: Mapping[str, Any], mapper: Mapper) -> list[tuple[object, object]]:
    """The records in `{"items": [...]}` or in a table by id, each with its position or key."""

    def is_record(value: object) -> bool:
        if not isinstance(value, dict):
            return False
        return "leader" in value or layout_of(tuple(map(str, value)), mapper.chosen).has_content

    for name in sorted(item, key=lambda name: name not in _WRAPPERS):
        value = item[name]
        if isinstance(value, list) and any(map(is_record, value[:10])):
            return list(enumerate(value, 1))
        if name in _WRAPPERS and isinstance(value, dict) and (inner := _wrapped(value, mapper)):
            return inner
    if all(map(is_record, item.values())):
        return [(key, {"key": key} | value) for key, value in item.items()]
    return []
