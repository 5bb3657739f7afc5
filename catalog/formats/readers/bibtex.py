"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from catalog.formats import own
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.files import InputFile
from catalog.formats.kinds import kind_name
from catalog.formats.mapper import Mapper
from catalog.formats.readers import latex
from catalog.record import Record
from catalog.reports import Reject

# A broken entry is reported as a reject. The parser need not print it too.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_BIBTEX = Crosswalk(
    {
        "source_id": "citation key",
        "title": "title, booktitle",
        "authors": "author, editor",
        "year": "year, date",
        "keywords": "keywords, keyword",
        "abstract": "abstract",
        "languages": "language, langid",
        "type": "entry type",
        "publisher": "journal, journaltitle, in, publisher, school, institution, organization",
        "isbn": "isbn",
        "issn": "issn",
        "doi": "doi",
        "pmid": "pmid",
        "url": "url",
    },
    {"entry type": kind_name},
)
_NAMES = ("author", "editor")
_VERBATIM = ("url", "doi", "file", "eprint", own.NOTE_NAME)
_INHERITED = ("author", "editor", "year", "date", "publisher", "booktitle", "isbn")
_DELIMITER = re.compile(r'(?<!\\)[{}"#]')


def read(file: InputFile) -> Iterator[Entry]:
    blocks = parse_string(file.text(), parse_stack=[]).blocks
    # The parser sets aside an entry whose key or field is repeated. We keep it.
    blocks = [getattr(block, "ignore_error_block", None) or block for block in blocks]
    strings: dict[str, str] = {}
    by_key = {b.key.lower(): b for b in blocks if isinstance(b, model.Entry) and b.key}
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, model.String):
            strings[block.key.lower()] = _expanded(block.value, strings)
        elif isinstance(block, model.ParsingFailedBlock):
            cause = getattr(block.error, "abort_reason", block.error)
            yield Reject(place, f"not valid BibTeX: {str(cause).strip(' .')}")
        elif isinstance(block, model.Entry):
            fields = _fields(block, strings)
            if parent := by_key.get(fields.get("crossref", "").lower()):
                fields = _inherited(_fields(parent, strings)) | fields
            yield from_fields(
                block.entry_type, block.key, fields, place, block.raw or "", file.mapper
            )


def from_fields(
    kind: str, key: str, fields: Mapping[str, str], place: str, original: str, mapper: Mapper
) -> Record | Reject:
    cells: dict[str, object] = {"entry type": kind, "citation key": key}
    for name, value in fields.items():
        if name in _NAMES:
            names = split_multiple_persons_names(value)
            cells[name] = [latex.to_text(name) for name in names if name != "others"]
        elif name in _VERBATIM:
            cells[name] = value.replace("\\_", "_") if name != own.NOTE_NAME else value
        else:
            cells[name] = latex.to_text(" ".join(value.split()))
    if "title" in cells and "booktitle" in cells:
        cells["in"] = cells.pop("booktitle")
    note = cells.pop(own.NOTE_NAME, None)
    return mapper.read(cells, _BIBTEX, place, original, note)


def _fields(entry: model.Entry, strings: Mapping[str, str]) -> dict[str, str]:
    """A repeated field adds to the first, as repeated `keywords` are meant to."""
    fields: dict[str, str] = {}
    for field in entry.fields:
        name, value = field.key.lower(), _expanded(field.value, strings)
        joint = " and " if name in _NAMES else "; "
        fields[name] = f"{fields[name]}{joint}{value}" if name in fields else value
    return fields


def _inherited(parent: Mapping[str, str]) -> dict[str, str]:
    fields = {name: parent[name] for name in _INHERITED if name in parent}
    return ({"booktitle": parent["title"]} if "title" in parent else {}) | fields


def _expanded(value: str, strings: Mapping[str, str]) -> str:
    """The text of `{one} # "two" # name`, where a name stands for its `@string`."""
    return "".join(
        part[1:-1] if part.startswith(("{", '"')) else strings.get(part.lower(), part)
        for part in (map(str.strip, _joined_parts(value)) if "#" in value else [value])
    )


def _joined_parts(value: str) -> Iterator[str]:
    depth, is_quoted, start = 0, False, 0
    for mark in _DELIMITER.finditer(value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        is_quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or is_quoted):
            yield value[start : mark.start()]
            start = mark.end()
    yield value[start:]
