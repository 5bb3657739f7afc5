"""Which format is a file in? Its content decides, and its name only settles doubt."""

import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.files import InputFile
from catalog.formats.headers import Header, find_header_line


@dataclass(frozen=True)
class Format:
    name: str
    family: str
    """Formats in which one and the same export might be saved."""
    reader: str
    """Imported on first use, with whatever library it needs."""
    is_text: bool = True

    def read(self, file: InputFile) -> Iterator[Entry]:
        read = pkgutil.resolve_name(f"catalog.formats.readers.{self.reader}")
        entries: Iterator[Entry] = read(file)
        return entries


DOCUMENTS = "documents"

TABLE = Format("CSV or TSV", "table", "table:read")
WORKBOOK = Format("workbook", "table", "workbook:read", is_text=False)
JSON = Format("JSON", "table", "objects:read")
MARC = Format("MARC", "marc", "marc.binary:read", is_text=False)
MARCXML = Format("MARCXML", "marc", "marc.structured:read_xml")
MARCMAKER = Format("MARCMaker", "marc", "marc.structured:read_marcmaker")
DUBLIN_CORE = Format("Dublin Core", "dublin core", "dublin_core:read")
RIS = Format("RIS", "ris", "tagged:RIS.read")
MEDLINE = Format("MEDLINE", "medline", "tagged:MEDLINE.read")
WOS = Format("Web of Science", "wos", "tagged:WOS.read")
BIBTEX = Format("BibTeX", "bibtex", "bibtex:read")
PLAIN = Format("plain text", DOCUMENTS, "documents.text:read_plain")
MARKDOWN = Format("Markdown", DOCUMENTS, "documents.text:read_markdown")
HTML = Format("HTML", DOCUMENTS, "documents.html:read")
PDF = Format("PDF", DOCUMENTS, "documents.pdf:read", is_text=False)
DOCX = Format("DOCX", DOCUMENTS, "documents.docx:read", is_text=False)
EPUB = Format("EPUB", DOCUMENTS, "documents.epub:read", is_text=False)

_ZIPPED = {
    "word/document.xml": DOCX,
    "META-INF/container.xml": EPUB,
    "xl/workbook.xml": WORKBOOK,
    "xl/workbook.bin": WORKBOOK,
    "META-INF/manifest.xml": WORKBOOK,
}
_MARKED_UP = {
    r"(?is)\A(?:\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype html|html|head|body)\b": HTML,
    r"<(?:\w+:)?(?:leader|datafield)\b|<[^<>]*\bmetadataPrefix=.(?:uni)?marc": MARCXML,
    r"<(?:\w+:)?(?:OAI-PMH|dc)\b|purl\.org/dc/": DUBLIN_CORE,
}
_TAGGED = {
    r"(?m)^ *TY {1,2}- ": (RIS, ".ris"),
    r"(?m)^PMID- ": (MEDLINE, ".nbib"),
    r"(?m)^PT [A-Z]\n[A-Z][A-Z0-9] ": (WOS, ".ciw"),
    r"(?m)^=(?:LDR|000)  ?[\d\\ ]{5}": (MARCMAKER, ".mrk"),
    r"(?m)^[ \t]*@\w+ *[{(][^\n]*(?:[,={}]|$)": (BIBTEX, ".bib"),
}
_BY_NAME = {
    **dict.fromkeys((".md", ".markdown"), MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".txt", ".text", ".rst", ""), PLAIN),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), JSON),
}
_MARC_DIRECTORY = re.compile(rb"\d{16}\x1e")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_OBJECT_NEAR_THE_TOP = re.compile(r'(?:.*\n){0,4}\s*\{\s*"')
_BANNER_LINES = 8


def is_archive(file: InputFile) -> bool:
    """Whether it is a zip of files, and not a document or workbook that is zipped inside."""
    return _is_zip(file) and _ZIPPED.keys().isdisjoint(file.archive.namelist())


def detect(file: InputFile) -> Format:
    if _is_zip(file):
        return next(format for part, format in _ZIPPED.items() if part in file.archive.namelist())
    if file.head.startswith(b"\xd0\xcf\x11\xe0"):
        return WORKBOOK
    if file.head[:1024].lstrip().startswith(b"%PDF-"):
        return PDF
    if b"\x1e" in file.head and _MARC_DIRECTORY.search(file.head, 0, 200_000):
        return MARC
    if not (file.head and file.opening.strip()):
        raise UnreadableError("it is empty")
    if _JSON_START.match(file.opening):
        return JSON
    return _marked_up(file) or _tagged(file) or _table_or_prose(file)


def _is_zip(file: InputFile) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _marked_up(file: InputFile) -> Format | None:
    if not file.opening.lstrip().startswith("<"):
        return None
    found = (format for sign, format in _MARKED_UP.items() if re.search(sign, file.opening))
    format = next(found, None)
    if not format and (file.opening.lstrip().startswith("<?xml") or _suffix(file) == ".xml"):
        raise UnreadableError("it is XML, but neither MARCXML nor Dublin Core")
    return format


def _tagged(file: InputFile) -> Format | None:
    """A banner may come before the first record. A text or table that quotes one is no export."""
    for sign, (format, suffix) in _TAGGED.items():
        if found := re.search(sign, file.opening):
            above = file.opening[: found.start()]
            banner = re.findall(r"(?m)^[ \t]*[^%\s]", above)
            if not banner or _suffix(file) == suffix:
                return format
            is_prose = (
                _BY_NAME.get(_suffix(file)) in (MARKDOWN, HTML) or len(banner) > _BANNER_LINES
            )
            if not (is_prose or find_header_line(above, file.mapper)[0].known):
                return format
    return None


def _table_or_prose(file: InputFile) -> Format:
    named = _BY_NAME.get(_suffix(file), TABLE)
    may_quote_tables = named in (MARKDOWN, HTML)
    top = file.opening.partition("\n")[0] if may_quote_tables else file.opening
    header, separator = find_header_line(top, file.mapper)
    if named not in (TABLE, JSON):
        is_quoted = may_quote_tables and separator == "|"
        return TABLE if not is_quoted and _heads_rows(header, separator, file.opening) else named
    has_objects = named is JSON or _OBJECT_NEAR_THE_TOP.match(file.opening)
    return JSON if has_objects and not (header.known and header.row == 0) else TABLE


def _heads_rows(header: Header, separator: str, text: str) -> bool:
    """Under a document's name, it takes more than a line that could be a header to make a table."""
    lines = [line for line in text.split("\n", header.row + 6)[header.row :][:6] if line.strip()]
    counts = [line.count(separator) for line in lines]
    if header.known > 1:
        return all(counts[:2])
    is_grid = header.row == 0 and len(counts) > 1 and min(counts) == max(counts) > 0
    return is_grid and all(header.names) and bool(header.known or separator in "\t;")


def _suffix(file: InputFile) -> str:
    return file.path.suffix.lower()
