"""Writes the MARCXML export: the corrected original of a MARC record, or MARC built from fields."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from catalog.exports.citing import cited, identifiers_of, is_corporate_name
from catalog.exports.marc.corrections import corrected
from catalog.exports.round_trip_note import note_text
from catalog.exports.selection import ExportRecord
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.crosswalk import note_field, record_of
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.formats.work_types import work_type_of
from catalog.formats.xml_parsing import NOT_XML
from catalog.model.languages import marc_language
from catalog.model.record import Record


def write(items: Iterable[ExportRecord]) -> Iterator[str]:
    mapper = Mapper()
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<collection xmlns="http://www.loc.gov/MARC21/slim">\n'
    for item in items:
        record = item.record
        marc = corrected(record, item.corrected) if record.is_marc else _built_from_fields(record)
        fields = [*marc.fields, note_field(note_text(item, record_of(marc, "", mapper)))]
        lines = [f"<leader>{escape(marc.leader)}</leader>", *(_xml(*field) for field in fields)]
        yield NOT_XML.sub("", "<record>\n  " + "\n  ".join(lines) + "\n</record>\n")
    yield "</collection>\n"


def _built_from_fields(record: Record) -> MarcRecord:
    languages = list(filter(None, map(marc_language, record.languages)))
    date = f"s{record.year}    " if record.year and record.year >= 1000 else "nuuuuuuuu"
    fields = [("001", record.source_id)] if record.source_id else []
    fields.append(("008", f"{'':6}{date}xx {'|' * 17}{(languages or ['und'])[0]} d"))
    # The first name goes in 1XX and the others in 7XX: X10 if corporate, X00 if personal.
    names = [
        ("10", "2 ", n) if is_corporate_name(cited(n)) else ("00", "1 ", n) for n in record.authors
    ]
    rows = [
        *(("010", "  ", {"a": lccn}) for lccn in identifiers_of(record, "lccn")[:1]),
        *(("020", "  ", {"a": isbn}) for isbn in identifiers_of(record, "isbn")),
        *(("022", "  ", {"a": issn}) for issn in identifiers_of(record, "issn")),
        *(("024", "7 ", {"a": doi, "2": "doi"}) for doi in identifiers_of(record, "doi")),
        *(("035", "  ", {"a": f"(OCoLC){number}"}) for number in identifiers_of(record, "oclc")),
        *(("041", "  ", {"a": code}) for code in languages if len(languages) > 1),
        *((f"1{tag}", indicators, {"a": name}) for tag, indicators, name in names[:1]),
        ("245", "10" if names else "00", {"a": record.display_title}),
        ("264", " 1", {"b": record.publisher, "c": str(record.year or "")}),
        ("520", "  ", {"a": record.abstract}),
        *(("650", " 4", {"a": s.replace(" -- ", f"{SUBFIELD}x")}) for s in record.subjects),
        *((f"7{tag}", indicators, {"a": name}) for tag, indicators, name in names[1:]),
        ("852", "  ", {"b": record.location, "h": record.call_number}),
        ("856", "4 ", {"u": record.url}),
        ("880", "00", {"6": record.original_title and "245-00", "a": record.original_title}),
    ]
    for tag, indicators, subfields in rows:
        if body := "".join(f"{SUBFIELD}{code}{text}" for code, text in subfields.items() if text):
            fields.append((tag, indicators + body))
    return MarcRecord(f"00000n{work_type_of(record.type).code('marc')} a22000003u 4500", fields)


def _xml(tag: str, body: str) -> str:
    indicators, *subfields = body.split(SUBFIELD)
    if not subfields:
        return f"<controlfield tag={quoteattr(tag)}>{escape(body)}</controlfield>"
    first, second = map(quoteattr, indicators.ljust(2)[:2])
    parts = (f"<subfield code={quoteattr(p[0])}>{escape(p[1:])}</subfield>" for p in subfields if p)
    return (
        f"<datafield tag={quoteattr(tag)} ind1={first} ind2={second}>{''.join(parts)}</datafield>"
    )
