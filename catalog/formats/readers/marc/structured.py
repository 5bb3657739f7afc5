"""MARCXML, MARC-in-JSON and MARCMaker text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from catalog.formats.crosswalk import Entry
from catalog.formats.elements import Element, records
from catalog.formats.files import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.pieces import cut
from catalog.formats.readers.marc.fields import entries_of
from catalog.formats.readers.marc.model import SUBFIELD, Marc
from catalog.reports import Notice, Reject

_MARCMAKER_START = re.compile(r"\n\ufeff?=(?:LDR|000) ")


def read_xml(file: InputFile) -> Iterator[Entry]:
    for found in records(file, "record"):
        if isinstance(found, Reject):
            yield found
            continue
        place, record, _ = found
        if record.find("{*}header[@status='deleted']") is not None:
            yield Notice(place, "left out, since the repository has deleted it")
        else:
            yield from entries_of(_from_element(record), place, file.mapper)


def _from_element(record: Element) -> Marc:
    fields = []
    for field in record.iterchildren("{*}controlfield", "{*}datafield"):
        subfields = [f"{SUBFIELD}{part.get('code') or ' '}{part.text or ''}" for part in field]
        body = _indicators(field.attrib) + "".join(subfields) if subfields else field.text or ""
        fields.append((field.get("tag", "999"), body))
    return Marc(record.findtext("{*}leader") or "", fields)


def from_json(item: Mapping[str, Any], place: str, mapper: Mapper) -> Iterable[Entry]:
    try:
        fields = [(tag, _body(field[tag])) for field in item["fields"] for tag in field]
    except (AttributeError, LookupError, TypeError):
        return [Reject(place, "its fields are not laid out as MARC-in-JSON")]
    return entries_of(Marc(str(item["leader"]), fields), place, mapper)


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
    for place, text in cut(file.blocks(), _MARCMAKER_START):
        yield from entries_of(Marc.from_text(text.replace("\ufeff", "")), place, file.mapper)
