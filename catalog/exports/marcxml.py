"""Writes the MARCXML export: the corrected original of a MARC record, or MARC built from fields."""

import io
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from lxml import etree

from catalog.exports.citation_parts import citation_name, identifiers_of, is_corporate_name
from catalog.exports.marc.corrections import corrected
from catalog.exports.round_trip_note import note_text
from catalog.exports.selection import ExportRecord
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.crosswalk import note_field, record_of
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.formats.work_types import work_type_of
from catalog.formats.xml_parsing import NOT_XML, Element
from catalog.model.languages import marc_language
from catalog.model.record import Record

_NAMESPACE = "http://www.loc.gov/MARC21/slim"
_INDENT = "\n  "


def write(items: Iterable[ExportRecord]) -> Iterator[str]:
    mapper, buffer = Mapper(), io.BytesIO()
    with etree.xmlfile(buffer, encoding="UTF-8", buffered=False) as xml:
        xml.write_declaration()
        with xml.element(etree.QName(_NAMESPACE, "collection"), nsmap={None: _NAMESPACE}):
            xml.write("\n")
            for item in items:
                xml.write(_record_element(_marc_with_note(item, mapper)), "\n")
                yield _drain(buffer)
    yield _drain(buffer) + "\n"


def _drain(buffer: io.BytesIO) -> str:
    text = buffer.getvalue().decode()
    buffer.seek(0)
    buffer.truncate()
    return text


def _marc_with_note(item: ExportRecord, mapper: Mapper) -> MarcRecord:
    record = item.record
    marc = corrected(record, item.corrected) if record.is_marc else _built_from_fields(record)
    note = note_field(note_text(item, record_of(marc, "", mapper)))
    return MarcRecord(marc.leader, [*marc.fields, note])


def _built_from_fields(record: Record) -> MarcRecord:
    languages = list(filter(None, map(marc_language, record.languages)))
    date = f"s{record.year}    " if record.year and record.year >= 1000 else "nuuuuuuuu"
    fields = [("001", record.source_id)] if record.source_id else []
    fields.append(("008", f"{'':6}{date}xx {'|' * 17}{(languages or ['und'])[0]} d"))
    # The first name goes in 1XX and the others in 7XX: X10 if corporate, X00 if personal.
    names = [
        ("10", "2 ", n) if is_corporate_name(citation_name(n)) else ("00", "1 ", n)
        for n in record.authors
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


def _record_element(marc: MarcRecord) -> Element:
    """A `<record>` with a line for each field. It takes its namespace from the `<collection>`."""
    record = etree.Element("record")
    record.text = _INDENT
    field = etree.SubElement(record, "leader")
    field.text = _xml_text(marc.leader)
    for tag, body in marc.fields:
        field.tail = _INDENT
        indicators, *subfields = body.split(SUBFIELD)
        if subfields:
            first, second = indicators[:1] or " ", indicators[1:2] or " "
            field = _template("datafield", tag=tag, ind1=first, ind2=second).__copy__()
            for part in filter(None, subfields):
                subfield = _template("subfield", code=part[0]).__copy__()
                subfield.text = _xml_text(part[1:])
                field.append(subfield)
        else:
            field = _template("controlfield", tag=tag).__copy__()
            field.text = _xml_text(body)
        record.append(field)
    field.tail = "\n"
    return record


@lru_cache(maxsize=2048)
def _template(name: str, **attributes: str) -> Any:
    """An empty element to copy, which is faster than setting the attributes of a new one."""
    return etree.Element(name, {key: NOT_XML.sub("", value) for key, value in attributes.items()})


def _xml_text(text: str) -> str:
    """Drop the characters that XML forbids, and make every line break a line feed."""
    if text.isprintable():
        return text
    return NOT_XML.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
