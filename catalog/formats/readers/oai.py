"""Reads the OAI-PMH envelope around XML records: identifiers, deletions and resumption tokens."""

import re
from collections.abc import Callable, Iterator

from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.xml_parsing import XmlRecord, xml_records
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Incomplete, Reject

_TOKEN = re.compile(r"<(?:[\w.-]+:)?resumptionToken\b([^<>]*?)(?:/>|>\s*(<!\[CDATA\[[^\]]|[^<])?)")
_LIST_SIZE = re.compile(r"""completeListSize\s*=\s*["'](\d{1,15})["']""")


def read(
    file: InputFile, name: str, record_of: Callable[[XmlRecord, str, Mapper], Entry]
) -> Iterator[Entry]:
    """Read each element of this name, in an envelope or not, with `record_of`.

    `record_of` also receives the record's OAI identifier, or "".
    """
    token = None
    for xml_record in xml_records(file, name):
        if not isinstance(xml_record, XmlRecord):
            yield xml_record
            continue
        header = xml_record.header
        identifier = "" if header is None else header.findtext("{*}identifier", "").strip()
        if header is None or header.get("status") != "deleted":
            yield record_of(xml_record, identifier, file.mapper)
        elif source_id := cleaning.id_or_shelf(identifier):
            yield Record(source_id=source_id, status="deleted")
        else:
            yield Reject(xml_record.place, "it is marked as deleted, but has no identifier")
        # Where several pages were saved in one file, the last says whether more follow.
        token = _TOKEN.search(xml_record.after) or token
    if token and token[2]:
        size = _LIST_SIZE.search(token[1])
        total = f" of {int(size[1]):,} records" if size else ""
        yield Incomplete("resumptionToken", f"the file is one page of a longer list{total}")
