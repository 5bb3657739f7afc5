"""The note that lets a citation or a MARC record import again unchanged. See `formats.own`."""

import json
from typing import Any

from catalog.exports.selection import Item
from catalog.formats import round_trip
from catalog.model.record import Record
from catalog.model.reports import Reject


def note(item: Item, read_back: Record | Reject) -> dict[str, Any]:
    """`read_back` is what our own reader makes of the entry without its note."""
    return item.about() | round_trip.remainder(item.record, read_back)


def note_text(item: Item, read_back: Record | Reject) -> str:
    return json.dumps(note(item, read_back), ensure_ascii=False)
