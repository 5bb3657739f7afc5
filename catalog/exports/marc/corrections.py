"""Which function corrects each standard field, in MARC 21 and in UNIMARC."""

from collections.abc import Callable, Collection

from catalog.exports.marc import coded, headings, numbers, texts, titles
from catalog.exports.marc.draft import EditableMarc
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.fields import record_of
from catalog.formats.readers.marc.model import Marc
from catalog.model.record import Record

_EITHER: dict[str, Callable[[EditableMarc, Record], None]] = {
    "authors": headings.authors,
    "subjects": headings.subjects,
    "publisher": texts.publisher,
    "abstract": texts.abstract,
    "call_number": texts.call_number,
    "location": texts.location,
    "url": texts.url,
    "identifiers": numbers.identifiers,
    "year": coded.year,
    "languages": coded.languages,
    "type": coded.kind,
}
_MARC21 = _EITHER | {
    "title": titles.title,
    "original_title": titles.original_title,
    "original_authors": headings.original_authors,
}
_UNIMARC = _EITHER | {"title": titles.unimarc_title}


def corrected(record: Record, names: Collection[str]) -> Marc:
    """The record's original, with the named fields as the record has them."""
    marc = Marc.from_text(record.original)
    if not names:
        return marc
    draft, source = EditableMarc(marc), record_of(marc, "", Mapper())
    for name, correct in (_UNIMARC if draft.is_unimarc else _MARC21).items():
        if name in names and getattr(record, name) != getattr(source, name, None):
            correct(draft, record)
    return draft.finished()
