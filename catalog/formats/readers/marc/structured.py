"""MARCXML, MARC-in-JSON and MARCMaker text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from catalog.formats.crosswalk import Entry
from catalog.formats.elements import Element, Found, text_of
from catalog.formats.files import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.pieces import cut
from catalog.formats.readers import oai
from catalog.formats.readers.marc.fields import record_of
from catalog.formats.readers.marc.model import SUBFIELD, Marc
from catalog.model.reports import Reject

_MARCMAKER_START = re.compile(r"\n\ufeff?=(?:LDR|000) ")
_TITLE_LINE = re.compile(r"^=(?:245|200) ", re.MULTILINE)


def read_xml(file: InputFile) -> Iterator[Entry]:
    return oai.read(file, "record", from_xml)


def from_xml(found: Found, oai_identifier: str, mapper: Mapper) -> Entry:
    return record_of(_from_element(found.element), found.place, mapper, oai_identifier)


def _from_element(record: Element) -> Marc:
    fields = []
    for field in record.iter("{*}controlfield", "{*}datafield"):
        subfields = [f"{SUBFIELD}{part.get('code') or ' '}{text_of(part)}" for part in field]
        body = _indicators(field.attrib) + "".join(subfields) if subfields else field.text or ""
        fields.append((field.get("tag", "999"), body))
    return Marc(record.findtext("{*}leader") or "", fields)


def from_json(item: Mapping[str, Any], place: str, mapper: Mapper) -> Entry:
    try:
        fields = [(tag, _body(field[tag])) for field in item["fields"] for tag in field]
    except (AttributeError, LookupError, TypeError):
        return Reject(place, "its fields are not laid out as MARC-in-JSON")
    return record_of(Marc(str(item["leader"]), fields), place, mapper)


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
    for place, piece in cut(file.blocks(), _MARCMAKER_START, preamble=True):
        for text in _split_at_titles(piece.replace("\ufeff", "")):
            marc = Marc.from_text(text)
            if marc.leader or marc.fields:
                yield record_of(marc, place, file.mapper)


def _split_at_titles(piece: str) -> list[str]:
    """A second title after a blank line belongs to a record that has lost its leader."""
    if "\n\n=" not in piece:
        return [piece]
    texts, has_title = [""], False
    for paragraph in piece.split("\n\n"):
        if _TITLE_LINE.search(paragraph):
            texts += [""] if has_title else []
            has_title = True
        texts[-1] += f"{paragraph}\n\n"
    return texts
