"""The MARC 21 and UNIMARC crosswalks, which map tags and subfields to a record's fields.

Only the subfields named here are public. Notes, holdings and local fields (5XX, 69X, 9XX and the
rest) become private columns under their tags.
"""

import re
from collections.abc import Mapping
from functools import cache

from catalog.formats import round_trip
from catalog.formats.crosswalk import OAI_IDENTIFIER, Crosswalk
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.formats.work_types import type_in_leader
from catalog.model import cleaning, identifiers
from catalog.model.record import Record
from catalog.model.reports import Reject

NOTE_TAG = "887"
_NOTE_SOURCE = f"{SUBFIELD}2{round_trip.NOTE_NAME}"


def _paragraphs(texts: list[str]) -> str:
    return cleaning.prose("\n".join(texts))


def _languages(codes: list[str]) -> tuple[str, ...]:
    return cleaning.languages(re.findall("[a-z]{3}", " ".join(codes)))


_MARC21 = Crosswalk(
    {
        "source_id": "001",
        "title": "245$abknp, 240$a, 130$a, 246$ab",
        "original_title": "880-245$abknp",
        "authors": "100$abcdq, +110$abcdn, +111$acdn, +700$abcdq, +710$abcdn, +711$acdn, +720$a",
        "original_authors": "880-100$abcdq, +880-110$ab, +880-700$abcdq, +880-710$ab",
        "year": "008/07, 264$c, 260$c, 264-copyright$c",
        "subjects": "600$abcdqtvxyz, 610$abtvxyz, 611$acdnvxyz, 630$apvxyz, 648$avxyz,"
        " 650$abvxyz, 651$avxyz, 653$a",
        "abstract": "520$ab",
        "languages": "008/35, +041$ad",
        "type": "leader/06",
        "publisher": "264$b, 260$b, 773$t",
        "isbn": "020$a",
        "issn": "022$a",
        "doi": "024$a",
        "lccn": "010$a",
        "oclc": "035$a",
        "call_number": "852$hi, 099$a, 090$ab, 092$ab, 050$ab, 086$a, 082$a",
        "location": "852$bc",
        "url": "856$u",
    },
    {
        "520$ab": _paragraphs,
        "041$ad": _languages,
        "010$a": lambda numbers: identifiers.number("lccn", numbers[0].replace(" ", "")),
        "035$a": lambda numbers: cleaning.deduplicated(
            f"oclc:{number}" for number in re.findall(r"\(OCoLC\)[a-z]*0*(\d+)", " ".join(numbers))
        ),
    },
)
_UNIMARC = Crosswalk(
    # Union catalogs mix such records in. They have their title in 200, and no 245.
    {
        "source_id": "001",
        "title": "200$ae",
        "authors": "700$ab, +701$ab, +710$ab",
        "year": "210$d",
        "subjects": "600$abxyz, 606$axyz, 607$axyz",
        "abstract": "330$a",
        "languages": "101$a",
        "type": "leader/06",
        "publisher": "210$c",
        "isbn": "010$a",
    },
    {"101$a": _languages, "330$a": _paragraphs},
)
_VERBATIM_TAGS = ("520", "330", "856")
"""Summaries and URLs, whose final punctuation is content and not ISBD's."""
_MEDIUM = re.compile(rf"{SUBFIELD}h\[[^\]{SUBFIELD}]*\]")
"""The medium in 245 `$h`, but not the punctuation after it, which belongs to the title."""
_COPY_SPECIFIC = re.compile(f"{SUBFIELD}(?:5|e ?(?:donor|(?:former )?owner)|4(?:dnr|fmo|own))")
_UNMAPPED_IF = {
    "264": re.compile("^.[23]"),
    **dict.fromkeys(("700", "710", "711", "720", "880-700", "880-710"), _COPY_SPECIFIC),
}
"""Data fields that stay columns: distributors, printers, and the copy's donors and owners."""
_SUBDIVISION = re.compile(f"{SUBFIELD}[vxyz]")
_TEXT_SUBFIELD = re.compile(f"{SUBFIELD}[a-zA-Z]([^{SUBFIELD}]*)")
"""Subfields with a letter code. Those with a digit hold links and control data."""
_LINKED_TAG = re.compile(rf"{SUBFIELD}6(\d{{3}})")
_TAG_AND_CODES = re.compile(r"([\w-]+)\$(\w+)")
_SUPPRESSION = {
    "942": ("942$n", re.compile(f"{SUBFIELD}n([^{SUBFIELD}0][^{SUBFIELD}]*)")),
    "999": ("999ff$t", re.compile(f"^ff.*{SUBFIELD}t(1)(?:{SUBFIELD}|$)")),
}
"""The suppression flags of Koha and FOLIO, each with its column name in `visibility`."""


def is_unimarc(marc: MarcRecord) -> bool:
    tags = {tag for tag, _ in marc.fields}
    return "200" in tags and "245" not in tags


def record_of(
    marc: MarcRecord, place: str, mapper: Mapper, oai_identifier: str = ""
) -> Record | Reject:
    crosswalk = _UNIMARC if is_unimarc(marc) else _MARC21
    marc, note = _without_note(marc)
    cells = _cells(marc, crosswalk)
    if oai_identifier:
        cells[OAI_IDENTIFIER] = oai_identifier
    return mapper.read(cells, crosswalk, place, marc.as_text(), note)


def _cells(marc: MarcRecord, crosswalk: Crosswalk) -> dict[str, object]:
    """A list of texts for each of the crosswalk's names, and one text for any other tag."""
    patterns = _subfield_patterns(crosswalk)
    cells: dict[str, object] = {"leader/06": type_in_leader(marc.leader)}
    if marc.leader[5:6] == "d":
        cells["leader/05"] = "d"
    mapped: dict[str, list[str]] = {}
    for tag, body in marc.fields:
        if tag == "880" and (linked := _LINKED_TAG.search(body)):
            tag = f"880-{linked[1]}"
        if tag in patterns and not (tag in _UNMAPPED_IF and _UNMAPPED_IF[tag].search(body)):
            if tag == "264" and body[1:2] == "4":
                tag = "264-copyright"
            elif tag[0] == "6":
                body = _SUBDIVISION.sub(f"{SUBFIELD}a-- ", body)
            elif tag in ("245", "880-245"):
                body = _MEDIUM.sub("", body)
            for name, subfields in patterns[tag]:
                found = subfields.findall(body)
                # Each subfield of 653 is a term of its own.
                for text in found if tag == "653" or len(found) < 2 else [" ".join(found)]:
                    text = text if tag in _VERBATIM_TAGS else cleaning.unpunctuated(text)
                    mapped.setdefault(name, []).append(text)
        elif tag == "008":
            cells["008/07"] = body[7:11] if body[7:11].isdecimal() else ""
            cells["008/35"] = body[35:38] if body[35:38].isalpha() else ""
        else:
            text = " ".join(_TEXT_SUBFIELD.findall(body)) if SUBFIELD in body else body
            cells[tag] = f"{cells[tag]}\n{text}" if tag in cells else text
            if tag in _SUPPRESSION and (flag := _SUPPRESSION[tag][1].search(body)):
                cells[_SUPPRESSION[tag][0]] = flag[1]
    return cells | mapped


@cache
def _subfield_patterns(crosswalk: Crosswalk) -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    """For each tag, the crosswalk's names that use it, each with a pattern for its subfields."""
    patterns: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
    for tag, codes in _TAG_AND_CODES.findall(" ".join(crosswalk.names.values())):
        subfields = re.compile(f"{SUBFIELD}[{codes}]([^{SUBFIELD}]+)")
        patterns.setdefault(tag, []).append((f"{tag}${codes}", subfields))
    return patterns


@cache
def subfield_codes(name: str, is_unimarc: bool) -> Mapping[str, str]:
    """The tags that fill a record's field, best first, each with its subfield codes."""
    names = (_UNIMARC if is_unimarc else _MARC21).names.get(name, "")
    return dict(_TAG_AND_CODES.findall(names))


def note_field(note: str) -> tuple[str, str]:
    """The tag and body of the data field that holds a round-trip note."""
    return NOTE_TAG, f"  {SUBFIELD}a{note}{_NOTE_SOURCE}"


def _without_note(marc: MarcRecord) -> tuple[MarcRecord, str | None]:
    for index, (tag, body) in enumerate(marc.fields):
        if tag == NOTE_TAG and body.endswith(_NOTE_SOURCE):
            others = marc.fields[:index] + marc.fields[index + 1 :]
            return MarcRecord(marc.leader, others), body.split(SUBFIELD)[1][1:]
    return marc, None
