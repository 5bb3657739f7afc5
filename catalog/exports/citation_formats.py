"""Writes the RIS, BibTeX and CSL-JSON export formats, for reference managers."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from catalog.exports.citation_parts import (
    citation_name,
    identifiers_of,
    is_corporate_name,
    locator_of,
)
from catalog.exports.round_trip_note import note, note_text
from catalog.exports.selection import ExportRecord
from catalog.formats import round_trip
from catalog.formats.mapper import Mapper
from catalog.formats.readers import bibtex, csl, latex, tagged
from catalog.formats.work_types import work_type_of
from catalog.model.record import Record

_CONTAINERS = {"Article": "journal", "Chapter": "booktitle", "Conference paper": "booktitle"}
"""Types of work whose `publisher` is the containing journal or book, with its BibTeX field."""
_CITATION_KEY = re.compile(r"[\w:./-]+", re.ASCII)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BRACES_IN_JSON = str.maketrans({brace: f"\\u{ord(brace):04x}" for brace in "{}"})


def write_ris(items: Iterable[ExportRecord]) -> Iterator[str]:
    mapper = Mapper()
    for item in items:
        tags = _ris_tags(item.record)
        lines = [f"{tag}  - {' '.join(v.split())}" for tag, values in tags for v in values if v]
        read_back = tagged.RIS.record("\n".join(["", *lines]), "", mapper)
        lines += [f"{tagged.RIS_NOTE_TAG}  - {note_text(item, read_back)}", "ER  - ", "", ""]
        yield "\r\n".join(lines)


def _ris_tags(record: Record) -> list[tuple[str, Iterable[str]]]:
    work_type, locator = work_type_of(record.type), locator_of(record)
    return [
        ("TY", [work_type.code("ris")]),
        ("ID", [record.source_id]),
        ("TI", [record.title]),
        ("AU", map(citation_name, record.authors)),
        ("PY", [str(record.year or "")]),
        ("T2" if work_type.name in _CONTAINERS else "PB", [record.publisher]),
        ("VL", [locator.volume]),
        ("IS", [locator.issue]),
        ("SP", [locator.first_page]),
        ("EP", [locator.last_page]),
        ("KW", record.subjects),
        ("AB", [record.abstract]),
        ("LA", record.languages),
        ("SN", identifiers_of(record, "isbn") + identifiers_of(record, "issn")),
        ("DO", identifiers_of(record, "doi")[:1]),
        ("CN", [record.call_number]),
        ("UR", [record.url]),
    ]


def write_bibtex(items: Iterable[ExportRecord]) -> Iterator[str]:
    mapper, keys = Mapper(), set[str]()
    for item in items:
        record = item.record
        entry_type, fields = work_type_of(record.type).code("bibtex"), _bibtex_fields(record)
        key = _unique_key(record, keys)
        text = note_text(item, bibtex.from_fields(entry_type, key, fields, "", "", mapper))
        # BibTeX counts braces even between quotes.
        fields[round_trip.NOTE_NAME] = _JSON_STRING.sub(
            lambda s: s[0].translate(_BRACES_IN_JSON), text
        )
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        yield f"@{entry_type}{{{key},\n{lines}}}\n\n"


def _bibtex_fields(record: Record) -> dict[str, str]:
    locator = locator_of(record)
    prose = {
        "title": record.title,
        "year": str(record.year or ""),
        _CONTAINERS.get(work_type_of(record.type).name, "publisher"): record.publisher,
        "volume": locator.volume,
        "number": locator.issue,
        "pages": locator.pages.replace("-", "--"),
        "keywords": "; ".join(record.subjects),
        "abstract": " ".join(record.abstract.split()),
        "language": ", ".join(record.languages),
        "isbn": ", ".join(identifiers_of(record, "isbn")),
        "issn": ", ".join(identifiers_of(record, "issn")),
    }
    names = map(latex.from_text, map(citation_name, record.authors))
    links = {"doi": "".join(identifiers_of(record, "doi")[:1]), "url": record.url}
    fields = {
        "author": " and ".join(
            f"{{{name}}}" if is_corporate_name(name) else name for name in names
        ),
        **{name: latex.from_text(text) for name, text in prose.items()},
        **{name: re.sub(r"[{}\\]", lambda c: f"%{ord(c[0]):X}", v) for name, v in links.items()},
    }
    return {name: value for name, value in fields.items() if value}


def _unique_key(record: Record, taken: set[str]) -> str:
    """A unique citation key: the source id if it is valid, since papers already cite that."""
    key = record.source_id if _CITATION_KEY.fullmatch(record.source_id) else record.id
    while key.lower() in taken:
        key += f"-{record.id}"
    taken.add(key.lower())
    return key


def write_csl(items: Iterable[ExportRecord]) -> Iterator[str]:
    mapper, keys, separator = Mapper(), set[str](), "\n"
    yield "["
    for item in items:
        entry = {"id": _unique_key(item.record, keys), **_csl_variables(item.record)}
        entry["custom"] = {round_trip.NOTE_NAME: note(item, csl.from_item(entry, "", "", mapper))}
        yield separator + json.dumps(entry, ensure_ascii=False)
        separator = ",\n"
    yield "\n]\n"


def _csl_variables(record: Record) -> dict[str, Any]:
    work_type, locator = work_type_of(record.type), locator_of(record)
    variables = {
        "type": work_type.code("csl"),
        "title": record.title,
        "author": [_csl_name(name) for name in map(citation_name, record.authors)],
        "issued": record.year and {"date-parts": [[record.year]]},
        "container-title" if work_type.name in _CONTAINERS else "publisher": record.publisher,
        "volume": locator.volume,
        "issue": locator.issue,
        "page": locator.pages,
        "keyword": "; ".join(record.subjects),
        "abstract": record.abstract,
        "language": "".join(record.languages[:1]),
        **{
            s.upper(): "".join(identifiers_of(record, s)[:1])
            for s in ("isbn", "issn", "doi", "pmid")
        },
        "call-number": record.call_number,
        "URL": record.url,
    }
    return {name: value for name, value in variables.items() if value}


def _csl_name(name: str) -> Mapping[str, str]:
    family, comma, given = name.partition(", ")
    return (
        {"family": family, "given": given}
        if comma and not is_corporate_name(name)
        else {"literal": name}
    )
