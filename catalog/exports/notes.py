"""The note that lets a citation or a MARC record import again unchanged. See `formats.own`."""

import json
from typing import Any

from catalog.exports.selection import Item
from catalog.formats import own
from catalog.record import Record
from catalog.reports import Reject


def note(item: Item, read_back: Record | Reject) -> dict[str, Any]:
    """`read_back` is what our own reader makes of the entry without its note."""
    return item.about() | own.remainder(item.record, read_back)


def note_text(item: Item, read_back: Record | Reject) -> str:
    return json.dumps(note(item, read_back), ensure_ascii=False)
