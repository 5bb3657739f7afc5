"""RIS, BibTeX and CSL-JSON, for reference managers."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from catalog.exports.citing import cited, is_body, locator, numbers
from catalog.exports.notes import note, note_text
from catalog.exports.selection import Item
from catalog.formats import round_trip
from catalog.formats.kinds import kind_of
from catalog.formats.mapper import Mapper
from catalog.formats.readers import bibtex, csl, latex, tagged
from catalog.model.record import Record

_CONTAINERS = {"Article": "journal", "Chapter": "booktitle", "Conference paper": "booktitle"}
"""Kinds of work whose `publisher` is the journal or book that they are in, with BibTeX's word."""
_CITATION_KEY = re.compile(r"[\w:./-]+", re.ASCII)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BRACES_IN_JSON = str.maketrans({brace: f"\\u{ord(brace):04x}" for brace in "{}"})


def write_ris(items: Iterable[Item]) -> Iterator[str]:
    mapper = Mapper()
    for item in items:
        tags = _ris_tags(item.record)
        lines = [f"{tag}  - {' '.join(v.split())}" for tag, values in tags for v in values if v]
        read_back = tagged.RIS.record("\n".join(["", *lines]), "", mapper)
        lines += [f"{tagged.RIS_NOTE_TAG}  - {note_text(item, read_back)}", "ER  - ", "", ""]
        yield "\r\n".join(lines)


def _ris_tags(record: Record) -> list[tuple[str, Iterable[str]]]:
    kind, within = kind_of(record.type), locator(record)
    return [
        ("TY", [kind.code("ris")]),
        ("ID", [record.source_id]),
        ("TI", [record.title]),
        ("AU", map(cited, record.authors)),
        ("PY", [str(record.year or "")]),
        ("T2" if kind.name in _CONTAINERS else "PB", [record.publisher]),
        ("VL", [within.volume]),
        ("IS", [within.issue]),
        ("SP", [within.first_page]),
        ("EP", [within.last_page]),
        ("KW", record.subjects),
        ("AB", [record.abstract]),
        ("LA", record.languages),
        ("SN", numbers(record, "isbn") + numbers(record, "issn")),
        ("DO", numbers(record, "doi")[:1]),
        ("CN", [record.call_number]),
        ("UR", [record.url]),
    ]


def write_bibtex(items: Iterable[Item]) -> Iterator[str]:
    mapper, keys = Mapper(), set[str]()
    for item in items:
        record = item.record
        kind, fields = kind_of(record.type).code("bibtex"), _bibtex_fields(record)
        key = _unique_key(record, keys)
        text = note_text(item, bibtex.from_fields(kind, key, fields, "", "", mapper))
        # BibTeX counts braces even between quotes.
        fields[round_trip.NOTE_NAME] = _JSON_STRING.sub(
            lambda s: s[0].translate(_BRACES_IN_JSON), text
        )
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        yield f"@{kind}{{{key},\n{lines}}}\n\n"


def _bibtex_fields(record: Record) -> dict[str, str]:
    within = locator(record)
    prose = {
        "title": record.title,
        "year": str(record.year or ""),
        _CONTAINERS.get(kind_of(record.type).name, "publisher"): record.publisher,
        "volume": within.volume,
        "number": within.issue,
        "pages": within.pages.replace("-", "--"),
        "keywords": "; ".join(record.subjects),
        "abstract": " ".join(record.abstract.split()),
        "language": ", ".join(record.languages),
        "isbn": ", ".join(numbers(record, "isbn")),
        "issn": ", ".join(numbers(record, "issn")),
    }
    names = map(latex.from_text, map(cited, record.authors))
    links = {"doi": "".join(numbers(record, "doi")[:1]), "url": record.url}
    fields = {
        "author": " and ".join(f"{{{name}}}" if is_body(name) else name for name in names),
        **{name: latex.from_text(text) for name, text in prose.items()},
        **{name: re.sub(r"[{}\\]", lambda c: f"%{ord(c[0]):X}", v) for name, v in links.items()},
    }
    return {name: value for name, value in fields.items() if value}


def _unique_key(record: Record, taken: set[str]) -> str:
    """The source's own key where it will do, since papers already cite the record by it."""
    key = record.source_id if _CITATION_KEY.fullmatch(record.source_id) else record.id
    while key.lower() in taken:
        key += f"-{record.id}"
    taken.add(key.lower())
    return key


def write_csl(items: Iterable[Item]) -> Iterator[str]:
    mapper, keys, before = Mapper(), set[str](), "\n"
    yield "["
    for item in items:
        entry = {"id": _unique_key(item.record, keys), **_csl_variables(item.record)}
        entry["custom"] = {round_trip.NOTE_NAME: note(item, csl.from_item(entry, "", "", mapper))}
        yield before + json.dumps(entry, ensure_ascii=False)
        before = ",\n"
    yield "\n]\n"


def _csl_variables(record: Record) -> dict[str, Any]:
    kind, within = kind_of(record.type), locator(record)
    variables = {
        "type": kind.code("csl"),
        "title": record.title,
        "author": [_csl_name(name) for name in map(cited, record.authors)],
        "issued": record.year and {"date-parts": [[record.year]]},
        "container-title" if kind.name in _CONTAINERS else "publisher": record.publisher,
        "volume": within.volume,
        "issue": within.issue,
        "page": within.pages,
        "keyword": "; ".join(record.subjects),
        "abstract": record.abstract,
        "language": "".join(record.languages[:1]),
        **{s.upper(): "".join(numbers(record, s)[:1]) for s in ("isbn", "issn", "doi", "pmid")},
        "call-number": record.call_number,
        "URL": record.url,
    }
    return {name: value for name, value in variables.items() if value}


def _csl_name(name: str) -> Mapping[str, str]:
    family, comma, given = name.partition(", ")
    return {"family": family, "given": given} if comma and not is_body(name) else {"literal": name}
