"""Reads BibTeX and BibLaTeX files into records."""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from catalog.formats import round_trip
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.input_file import MAX_EXPANSION, InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.readers import latex
from catalog.formats.readers.bibtex_macros import NAME_FIELDS, Expander, TooLongError
from catalog.formats.work_types import type_name
from catalog.model.record import Record
from catalog.model.reports import Reject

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
    {"entry type": type_name},
)
_VERBATIM = ("url", "doi", "file", "eprint", round_trip.NOTE_NAME)
_TITLE_FIELD = re.compile(r'^[^%\n]*?\btitle\s*=\s*[{"].*', re.IGNORECASE | re.MULTILINE)
"""A title field outside any entry, which reveals an entry whose first line is damaged."""


def read(file: InputFile) -> Iterator[Entry]:
    text = file.text()
    blocks = parse_string(text, parse_stack=[]).blocks
    # The parser sets aside an entry whose key or field is repeated. It is imported all the same.
    blocks = [getattr(block, "ignore_error_block", None) or block for block in blocks]
    by_key = {b.key.lower(): b for b in blocks if isinstance(b, model.Entry) and b.key}
    expander = Expander(len(text), by_key)
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, model.String):
            expander.define(block)
        elif isinstance(block, model.ParsingFailedBlock):
            cause = getattr(block.error, "abort_reason", block.error)
            yield Reject(place, f"not valid BibTeX: {str(cause).strip(' .')}")
        elif isinstance(block, model.ImplicitComment):
            for found in _TITLE_FIELD.finditer(block.comment):
                yield Reject(place, f"not valid BibTeX: {found[0].strip()[:60]!r} is in no entry")
        elif isinstance(block, model.Entry):
            try:
                fields = expander.fields(block)
            except TooLongError:
                cause = f"@string or crossref makes it over {MAX_EXPANSION} times as long"
                yield Reject(place, cause)
                continue
            yield from_fields(
                block.entry_type, block.key, fields, place, block.raw or "", file.mapper
            )


def from_fields(
    entry_type: str, key: str, fields: Mapping[str, str], place: str, original: str, mapper: Mapper
) -> Record | Reject:
    cells: dict[str, object] = {"entry type": entry_type, "citation key": key}
    for name, value in fields.items():
        if name in NAME_FIELDS:
            names = split_multiple_persons_names(value)
            cells[name] = [latex.to_text(name) for name in names if name != "others"]
        elif name in _VERBATIM:
            cells[name] = value.replace("\\_", "_") if name != round_trip.NOTE_NAME else value
        else:
            cells[name] = latex.to_text(" ".join(value.split()))
    if "title" in cells and "booktitle" in cells:
        cells["in"] = cells.pop("booktitle")
    note = cells.pop(round_trip.NOTE_NAME, None)
    return mapper.read(cells, _BIBTEX, place, original, note)
