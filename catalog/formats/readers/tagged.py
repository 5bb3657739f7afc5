"""Reads the line-tagged formats: RIS, MEDLINE and Web of Science.

A tag starts each field, and a field may continue over several lines. One parser serves all three
formats. It keeps unknown and repeated tags, and a record whose `ER` line is missing, all of which
occur in real exports.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.formats import round_trip
from catalog.formats.column_names import WEB_OF_SCIENCE
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.input_file import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.record_splitting import split_records
from catalog.formats.work_types import type_name
from catalog.model import cleaning, identifiers
from catalog.model.record import Record
from catalog.model.reports import Reject

RIS_NOTE_TAG = "U5"

_END = re.compile(r"\nER(?: {1,2}-.*| *$)", re.MULTILINE)
_RIS = Crosswalk(
    {
        "source_id": "ID, AN",
        "title": "TI, T1, CT, BT, ST",
        "authors": "AU, +A1, ED, A2, A3",
        "year": "PY, Y1, DA",
        "subjects": "KW",
        "abstract": "AB, N2",
        "languages": "LA",
        "type": "TY",
        "publisher": "JF, T2, JO, JA, PB",
        "isbn": "SN",
        "doi": "DO, DI",
        "call_number": "CN",
        "url": "UR",
    },
    {
        **dict.fromkeys(("TI", "T1"), cleaning.marked_up_title),
        **dict.fromkeys(("AB", "N2"), cleaning.without_markup),
        "TY": type_name,
        "SN": identifiers.isbns_and_issns,
    },
)
_RIS_BY_TYPE = {
    "BOOK": Crosswalk({"private": "T2"}, base=_RIS),  # There it names the series.
    "CHAP": Crosswalk({"publisher": "T2, BT"}, base=_RIS),
}
_MEDLINE = Crosswalk(
    {
        "source_id": "PMID",
        "title": "TI, BTI, TT",
        "authors": "FAU, AU, +CN, FED",
        "year": "DP",
        "subjects": "MH, OT",
        "abstract": "AB, OAB",
        "languages": "LA",
        "type": "PT",
        "publisher": "JT, TA, PB",
        "isbn": "ISBN",
        "issn": "IS",
        "doi": "AID, LID",
    },
    {"PT": type_name, "MH": lambda cell: cleaning.headings(cell.replace("/", "--"))},
)


@dataclass(frozen=True)
class TaggedFormat:
    """The syntax and crosswalk of one tagged format."""

    start: re.Pattern[str]
    """Matches from the line break before a record's first tag."""
    tag: re.Pattern[str]
    multivalued: frozenset[str]
    """Tags with one value per line. The lines of any other tag are one wrapped text."""
    crosswalk: Crosswalk

    def read(self, file: InputFile) -> Iterator[Entry]:
        """Read the records. Text between them is skipped, unless it has tags that fill a field.

        Such tags belong to the next record if they are directly above it. Otherwise they are a
        record that lacks its opening tag.
        """
        leading = place = ""
        for place, chunk in split_records(file.blocks(), self.start, preamble=True):
            if self.start.match(chunk):
                yield self.record(leading + chunk, place, file.mapper)
                end = _END.search(chunk)
                chunk = chunk[end.end() :] if end else ""
            leading, parts = "", _END.split(chunk) if chunk.strip() else []
            if parts and parts[-1][-1:] != "\n" and self._has_field(parts[-1]):
                leading = parts.pop()
            for part in filter(self._has_field, parts):
                yield self.record(part, f"after {place}", file.mapper)
        if leading:
            yield self.record(leading, f"after {place}", file.mapper)

    def _has_field(self, text: str) -> bool:
        return any(map(self.crosswalk.rule, self.tag.findall(text)))

    def record(self, text: str, place: str, mapper: Mapper) -> Record | Reject:
        parts = self.tag.split(text)
        cells: dict[str, str] = {}
        for tag, value in zip(parts[1::2], parts[2::2], strict=True):
            if tag == "ER":
                break
            if "\n" in value and tag not in self.multivalued:
                value = cleaning.rejoined(value, " ")
            cells[tag] = f"{cells[tag]}\n{value}" if tag in cells else value
        has_note = cells.get(RIS_NOTE_TAG, "").startswith(round_trip.NOTE_START)
        note = cells.pop(RIS_NOTE_TAG) if has_note else None
        crosswalk = _RIS_BY_TYPE.get(cells.get("TY", "").strip(), self.crosswalk)
        return mapper.read(cells, crosswalk, place, text.strip(), note)


RIS = TaggedFormat(
    re.compile(r"\n[\ufeff ]*TY {1,2}-"),
    re.compile(r"\n[\ufeff ]*([A-Z][A-Z0-9]) {1,2}-(?: +|(?=\s|$))"),
    frozenset({"AU", "A1", "A2", "A3", "ED", "KW", "SN", "UR", "LA"}),
    _RIS,
)
MEDLINE = TaggedFormat(
    re.compile(r"\n\ufeff?PMID- "),
    re.compile(r"\n\ufeff?([A-Z]{2,4}) {0,2}- ?"),
    frozenset(),
    _MEDLINE,
)
WOS = TaggedFormat(
    re.compile(r"\nPT [A-Z]"),
    re.compile(r"\n([A-Z][A-Z0-9])(?: |(?=\s|$))"),
    frozenset({"AU", "AF", "BE", "CA", "CR", "C1"}),
    WEB_OF_SCIENCE,
)
