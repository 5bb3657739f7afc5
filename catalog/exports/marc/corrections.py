"""Applies a record's corrections to its original MARC, calling one function per corrected field."""

from collections.abc import Callable, Collection

from catalog.exports.marc import coded_fields, headings, standard_numbers, text_fields, titles
from catalog.exports.marc.editable import EditableMarc
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.crosswalk import record_of
from catalog.formats.readers.marc.record import MarcRecord
from catalog.model.record import Record

_COMMON: dict[str, Callable[[EditableMarc, Record], None]] = {
    "authors": headings.authors,
    "subjects": headings.subjects,
    "publisher": text_fields.publisher,
    "abstract": text_fields.abstract,
    "call_number": text_fields.call_number,
    "location": text_fields.location,
    "url": text_fields.url,
    "identifiers": standard_numbers.identifiers,
    "year": coded_fields.year,
    "languages": coded_fields.languages,
    "type": coded_fields.work_type,
}
_MARC21 = _COMMON | {
    "title": titles.title,
    "original_title": titles.original_title,
    "original_authors": headings.original_authors,
}
_UNIMARC = _COMMON | {"title": titles.unimarc_title}


def corrected(record: Record, names: Collection[str]) -> MarcRecord:
    """The record's original MARC, with the named fields rewritten to their current values.

    A field with no function here is left out, and reaches the export in the round-trip note.
    """
    original = MarcRecord.from_text(record.original)
    if not names:
        return original
    marc, source = EditableMarc(original), record_of(original, "", Mapper())
    for name, correct in (_UNIMARC if marc.is_unimarc else _MARC21).items():
        if name in names and getattr(record, name) != getattr(source, name, None):
            correct(marc, record)
    return marc.finished()
