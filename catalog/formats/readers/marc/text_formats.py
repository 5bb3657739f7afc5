"""Reads the text serialisations of MARC: MARCXML, MARC-in-JSON and MARCMaker."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.readers import oai
from catalog.formats.readers.marc.crosswalk import record_of
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.formats.record_splitting import split_records
from catalog.formats.xml_parsing import Element, XmlRecord, text_of
from catalog.model.reports import Reject

_MARCMAKER_START = re.compile(r"\n\ufeff?=(?:LDR|000) ")
_TITLE_LINE = re.compile(r"^=(?:245|200) ", re.MULTILINE)


def read_xml(file: InputFile) -> Iterator[Entry]:
    return oai.read(file, "record", from_xml)


def from_xml(xml_record: XmlRecord, oai_identifier: str, mapper: Mapper) -> Entry:
    return record_of(_from_element(xml_record.element), xml_record.place, mapper, oai_identifier)


def _from_element(record: Element) -> MarcRecord:
    fields = []
    for field in record.iter("{*}controlfield", "{*}datafield"):
        subfields = [f"{SUBFIELD}{part.get('code') or ' '}{text_of(part)}" for part in field]
        body = _indicators(field.attrib) + "".join(subfields) if subfields else field.text or ""
        fields.append((field.get("tag", "999"), body))
    return MarcRecord(record.findtext("{*}leader") or "", fields)


def from_json(item: Mapping[str, Any], place: str, mapper: Mapper) -> Entry:
    try:
        fields = [(tag, _body(field[tag])) for field in item["fields"] for tag in field]
    except (AttributeError, LookupError, TypeError):
        return Reject(place, "its fields are not laid out as MARC-in-JSON")
    return record_of(MarcRecord(str(item["leader"]), fields), place, mapper)


def _body(value: Any) -> str:
    if isinstance(value, str):
        return value
    body = _indicators(value)
    for part in value["subfields"]:
        for code in part:
            body += f"{SUBFIELD}{code}{part[code]}"
    return body


def _indicators(field: Any) -> str:
    return f"{field.get('ind1') or ' '}{field.get('ind2') or ' '}"


def read_marcmaker(file: InputFile) -> Iterator[Entry]:
    for place, chunk in split_records(file.blocks(), _MARCMAKER_START, preamble=True):
        for text in _split_at_titles(chunk.replace("\ufeff", "")):
            marc = MarcRecord.from_text(text)
            if marc.leader or marc.fields:
                yield record_of(marc, place, file.mapper)


def _split_at_titles(chunk: str) -> list[str]:
    """Split off records that lack a leader, known by a second title field after a blank line."""
    if "\n\n=" not in chunk:
        return [chunk]
    texts, has_title = [""], False
    for paragraph in chunk.split("\n\n"):
        if _TITLE_LINE.search(paragraph):
            texts += [""] if has_title else []
            has_title = True
        texts[-1] += f"{paragraph}\n\n"
    return texts
