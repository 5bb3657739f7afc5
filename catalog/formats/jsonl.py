"""JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator, Mapping

from catalog.formats.columns import Entry, layout_of
from catalog.formats.files import TextFile
from catalog.reports import Reject


def read_jsonl(file: TextFile) -> Iterator[Entry]:
    for number, line in enumerate(file.lines, 1):
        if line := line.strip():
            place = f"line {number}"
            try:
                yield _entry(place, json.loads(line, strict=False), line)
            except (ValueError, RecursionError) as error:
                yield Reject(place, f"not valid JSON: {getattr(error, 'msg', error)}")


def read_objects(objects: Iterable[tuple[str, object]]) -> Iterator[Entry]:
    """Read (place, object) pairs that are already parsed."""
    for place, item in objects:
        try:
            yield _entry(place, item, json.dumps(item, ensure_ascii=False, default=str))
        except (TypeError, ValueError, RecursionError) as error:
            yield Reject(place, f"cannot be kept as JSON: {error}")


def _entry(place: str, item: object, original: str) -> Entry:
    if not isinstance(item, Mapping):
        return Reject(place, "not an object with named fields")
    return layout_of(tuple(map(str, item))).read(list(item.values()), place, original)
