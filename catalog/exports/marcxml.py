"""MARCXML. The owner gets imported MARC with its corrections; the rest is made from the fields."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from catalog.exports.citing import cited, is_body, numbers
from catalog.exports.marc.corrections import corrected
from catalog.exports.notes import note_text
from catalog.exports.selection import Item
from catalog.formats.elements import NOT_XML
from catalog.formats.kinds import kind_of
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.fields import note_field, record_of
from catalog.formats.readers.marc.model import SUBFIELD, Marc
from catalog.model.languages import marc_language
from catalog.model.record import Record


def write(items: Iterable[Item]) -> Iterator[str]:
    mapper = Mapper()
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<collection xmlns="http://www.loc.gov/MARC21/slim">\n'
    for item in items:
        record = item.record
        marc = corrected(record, item.corrected) if record.is_marc else _made(record)
        fields = [*marc.fields, note_field(note_text(item, record_of(marc, "", mapper)))]
        lines = [f"<leader>{escape(marc.leader)}</leader>", *(_xml(*field) for field in fields)]
        yield NOT_XML.sub("", "<record>\n  " + "\n  ".join(lines) + "\n</record>\n")
    yield "</collection>\n"


def _made(record: Record) -> Marc:
    languages = list(filter(None, map(marc_language, record.languages)))
    date = f"s{record.year}    " if record.year and record.year >= 1000 else "nuuuuuuuu"
    fields = [("001", record.source_id)] if record.source_id else []
    fields.append(("008", f"{'':6}{date}xx {'|' * 17}{(languages or ['und'])[0]} d"))
    # The first name goes in 1XX and the others in 7XX: X10 for a body, and X00 for a person.
    names = [("10", "2 ", n) if is_body(cited(n)) else ("00", "1 ", n) for n in record.authors]
    rows = [
        *(("010", "  ", {"a": lccn}) for lccn in numbers(record, "lccn")[:1]),
        *(("020", "  ", {"a": isbn}) for isbn in numbers(record, "isbn")),
        *(("022", "  ", {"a": issn}) for issn in numbers(record, "issn")),
        *(("024", "7 ", {"a": doi, "2": "doi"}) for doi in numbers(record, "doi")),
        *(("035", "  ", {"a": f"(OCoLC){number}"}) for number in numbers(record, "oclc")),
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
    return Marc(f"00000n{kind_of(record.type).code('marc')} a22000003u 4500", fields)


def _xml(tag: str, body: str) -> str:
    indicators, *subfields = body.split(SUBFIELD)
    if not subfields:
        return f"<controlfield tag={quoteattr(tag)}>{escape(body)}</controlfield>"
    first, second = map(quoteattr, indicators.ljust(2)[:2])
    parts = (f"<subfield code={quoteattr(p[0])}>{escape(p[1:])}</subfield>" for p in subfields if p)
    return (
        f"<datafield tag={quoteattr(tag)} ind1={first} ind2={second}>{''.join(parts)}</datafield>"
    )
