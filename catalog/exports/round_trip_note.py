"""Builds the JSON note that lets an exported citation or MARC record import again unchanged.

`catalog.formats.round_trip` reads it.
"""

import json
from typing import Any

from catalog.exports.selection import ExportRecord
from catalog.formats import round_trip
from catalog.model.record import Record
from catalog.model.reports import Reject


def note(item: ExportRecord, read_back: Record | Reject) -> dict[str, Any]:
    """The stamp, topic and lost fields. `read_back` is the entry as imported without a note."""
    return item.export_metadata() | round_trip.differing_fields(item.record, read_back)


def note_text(item: ExportRecord, read_back: Record | Reject) -> str:
    return json.dumps(note(item, read_back), ensure_ascii=False)
