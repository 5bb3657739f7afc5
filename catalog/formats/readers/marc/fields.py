"""Which MARC fields fill which of a record's.

Only the subfields named here are public. Notes, holdings and local fields (5XX, 69X, 9XX and the
rest) become private columns under their tags.
"""

import re
from collections.abc import Iterator
from functools import cache

from catalog.formats import cleaning, identifiers, own
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.kinds import kind_in_leader
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.model import SUBFIELD, Marc
from catalog.record import Record
from catalog.reports import Notice, Reject

NOTE_TAG = "887"
_NOTE_SOURCE = f"{SUBFIELD}2{own.NOTE_NAME}"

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
        "520$ab": lambda parts: cleaning.prose("\n".join(parts)),
        "041$ad": lambda codes: cleaning.languages(re.findall("[a-z]{3}", " ".join(codes))),
        "010$a": lambda numbers: identifiers.number("lccn", numbers[0].replace(" ", "")),
        "035$a": lambda numbers: cleaning.distinct(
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
    }
)
_AS_GIVEN = ("520", "330", "856")
"""Summaries and addresses, whose last mark is their own."""
_MEDIUM = re.compile(rf"{SUBFIELD}h\[[^\]{SUBFIELD}]*\]")
"""Only the words in brackets: the mark after them belongs to the title."""
_OF_THE_COPY = re.compile(f"{SUBFIELD}(?:5|e ?(?:donor|(?:former )?owner)|4(?:dnr|fmo|own))")
_ASIDE = {
    "264": re.compile("^.[23]"),
    **dict.fromkeys(("700", "710", "711", "720", "880-700", "880-710"), _OF_THE_COPY),
}
"""What stays a column: distributors and printers, and those who gave or owned the copy."""
_SUBDIVISION = re.compile(f"{SUBFIELD}[vxyz]")
_WORDED = re.compile(f"{SUBFIELD}[a-zA-Z]([^{SUBFIELD}]*)")
"""Subfields with a digit for a code hold links and control data."""
_LINKED_TAG = re.compile(rf"{SUBFIELD}6(\d{{3}})")


def entries_of(marc: Marc, place: str, mapper: Mapper) -> Iterator[Entry]:
    if marc.leader[5:6] == "d":
        yield Notice(place, "its leader marks it as deleted; withdraw it if that is meant")
    yield record_of(marc, place, mapper)


def record_of(marc: Marc, place: str, mapper: Mapper) -> Record | Reject:
    tags = {tag for tag, _ in marc.fields}
    crosswalk = _UNIMARC if "200" in tags and "245" not in tags else _MARC21
    note = None
    if NOTE_TAG in tags:
        marc, note = _without_note(marc)
    return mapper.read(_cells(marc, crosswalk), crosswalk, place, marc.as_text(), note)


def _cells(marc: Marc, crosswalk: Crosswalk) -> dict[str, object]:
    """A list of texts for each of the crosswalk's names, and one text for any other tag."""
    parts = _parts(crosswalk)
    cells: dict[str, object] = {"leader/06": kind_in_leader(marc.leader)}
    mapped: dict[str, list[str]] = {}
    for tag, body in marc.fields:
        if tag == "880" and (linked := _LINKED_TAG.search(body)):
            tag = f"880-{linked[1]}"
        if tag in parts and not (tag in _ASIDE and _ASIDE[tag].search(body)):
            if tag == "264" and body[1:2] == "4":
                tag = "264-copyright"
            elif tag[0] == "6":
                body = _SUBDIVISION.sub(f"{SUBFIELD}a-- ", body)
            elif tag in ("245", "880-245"):
                body = _MEDIUM.sub("", body)
            for name, subfields in parts[tag]:
                found = subfields.findall(body)
                # Each subfield of 653 is a term of its own.
                for text in found if tag == "653" or len(found) < 2 else [" ".join(found)]:
                    text = text if tag in _AS_GIVEN else cleaning.unpunctuated(text)
                    mapped.setdefault(name, []).append(text)
        elif tag == "008":
            cells["008/07"] = body[7:11] if body[7:11].isdecimal() else ""
            cells["008/35"] = body[35:38] if body[35:38].isalpha() else ""
        else:
            text = " ".join(_WORDED.findall(body)) if SUBFIELD in body else body
            cells[tag] = f"{cells[tag]}\n{text}" if tag in cells else text
    return cells | mapped


@cache
def _parts(crosswalk: Crosswalk) -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    """For each tag, the crosswalk's names in it, and a pattern that finds their subfields."""
    parts: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
    for tag, codes in re.findall(r"([\w-]+)\$(\w+)", " ".join(crosswalk.names.values())):
        subfields = re.compile(f"{SUBFIELD}[{codes}]([^{SUBFIELD}]+)")
        parts.setdefault(tag, []).append((f"{tag}${codes}", subfields))
    return parts


def note_field(note: str) -> tuple[str, str]:
    return NOTE_TAG, f"  {SUBFIELD}a{note}{_NOTE_SOURCE}"


def _without_note(marc: Marc) -> tuple[Marc, str | None]:
    for at, (tag, body) in enumerate(marc.fields):
        if tag == NOTE_TAG and body.endswith(_NOTE_SOURCE):
            others = marc.fields[:at] + marc.fields[at + 1 :]
            return Marc(marc.leader, others), body.split(SUBFIELD)[1][1:]
    return marc, None
