"""Computes the stamp (record id plus hash) by which a catalog recognises its exported records."""

import json
import re
from hashlib import blake2b

from catalog.model.record import FIELDS, Record

STAMP = re.compile(r"r([0-9]{1,15})-\w+(?:-\w+)?")
_ALWAYS_HASHED = (
    "source_id", "title", "original_title", "authors", "original_authors", "year", "subjects",
    "abstract", "text", "languages", "type", "publisher", "identifiers", "call_number",
    "location", "url",
)  # fmt: skip
_HASHED_IF_FILLED = sorted(FIELDS.keys() - _ALWAYS_HASHED)
"""Users keep their exports, so declaring another field must not change a record's stamp."""


def stamp_of(record: Record) -> str:
    """The stamp in public downloads: the record's id and a hash of what identifies the work.

    Every catalog has an `r12`, so the id alone would match a record of another catalog. Users keep
    their exports, so the hash must not change, and neither must `display_title`.
    """
    work = record.source_id, record.display_title, record.authors, record.year, record.identifiers
    return f"{record.id}-{blake2b(json.dumps(work).encode(), digest_size=5).hexdigest()}"


def full_stamp_of(record: Record) -> str:
    """The stamp in the owner's exports: `stamp_of` plus a hash of this version's content."""
    values = [getattr(record, name) for name in _ALWAYS_HASHED]
    values += [(name, value) for name in _HASHED_IF_FILLED if (value := getattr(record, name))]
    content = values, sorted(record.columns.items())
    return f"{stamp_of(record)}-{blake2b(json.dumps(content).encode(), digest_size=4).hexdigest()}"
