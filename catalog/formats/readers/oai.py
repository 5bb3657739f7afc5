"""What an OAI-PMH reply says around its records, whatever format they are in."""

import re
from collections.abc import Callable, Iterator

from catalog.formats.crosswalk import Entry
from catalog.formats.elements import Found, records
from catalog.formats.files import InputFile
from catalog.formats.mapper import Mapper
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Incomplete, Reject

_TOKEN = re.compile(r"<(?:[\w.-]+:)?resumptionToken\b([^<>]*?)(?:/>|>\s*(<!\[CDATA\[[^\]]|[^<])?)")
_LIST_SIZE = re.compile(r"""completeListSize\s*=\s*["'](\d{1,15})["']""")


def read(
    file: InputFile, name: str, record_of: Callable[[Found, str, Mapper], Entry]
) -> Iterator[Entry]:
    """Reads each element of this name, in a reply or not. `record_of` gets its OAI identifier."""
    token = None
    for found in records(file, name):
        if not isinstance(found, Found):
            yield found
            continue
        header = found.header
        identifier = "" if header is None else header.findtext("{*}identifier", "").strip()
        if header is None or header.get("status") != "deleted":
            yield record_of(found, identifier, file.mapper)
        elif source_id := cleaning.label(identifier):
            yield Record(source_id=source_id, status="deleted")
        else:
            yield Reject(found.place, "it is marked as deleted, but has no identifier")
        # Where several pages were saved in one file, the last says whether more follow.
        token = _TOKEN.search(found.after) or token
    if token and token[2]:
        size = _LIST_SIZE.search(token[1])
        of = f" of {int(size[1]):,} records" if size else ""
        yield Incomplete("resumptionToken", f"the file is one page of a longer list{of}")
