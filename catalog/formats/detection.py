"""Lists the import formats, and detects a file's format from its content, then from its suffix."""

import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.table_header import TableHeader, find_header_line


@dataclass(frozen=True)
class ImportFormat:
    name: str
    family: str
    """Shared by formats in which the same export might be saved, such as CSV and a workbook."""
    reader: str
    """The reading function, as `module:name`. It is imported on first use, with its libraries."""
    is_text: bool = True

    def read(self, file: InputFile) -> Iterator[Entry]:
        read = pkgutil.resolve_name(f"catalog.formats.readers.{self.reader}")
        entries: Iterator[Entry] = read(file)
        return entries


DOCUMENTS = "documents"

TABLE = ImportFormat("CSV or TSV", "table", "delimited:read")
WORKBOOK = ImportFormat("workbook", "table", "workbook:read", is_text=False)
JSON = ImportFormat("JSON", "table", "json_records:read")
MARC = ImportFormat("MARC", "marc", "marc.binary:read", is_text=False)
MARCXML = ImportFormat("MARCXML", "marc", "marc.text_formats:read_xml")
MARCMAKER = ImportFormat("MARCMaker", "marc", "marc.text_formats:read_marcmaker")
DUBLIN_CORE = ImportFormat("Dublin Core", "dublin core", "dublin_core:read")
RIS = ImportFormat("RIS", "ris", "tagged:RIS.read")
MEDLINE = ImportFormat("MEDLINE", "medline", "tagged:MEDLINE.read")
WOS = ImportFormat("Web of Science", "wos", "tagged:WOS.read")
BIBTEX = ImportFormat("BibTeX", "bibtex", "bibtex:read")
PLAIN = ImportFormat("plain text", DOCUMENTS, "documents.text:read_plain")
MARKDOWN = ImportFormat("Markdown", DOCUMENTS, "documents.text:read_markdown")
HTML = ImportFormat("HTML", DOCUMENTS, "documents.html:read")
PDF = ImportFormat("PDF", DOCUMENTS, "documents.pdf:read", is_text=False)
DOCX = ImportFormat("DOCX", DOCUMENTS, "documents.docx:read", is_text=False)
EPUB = ImportFormat("EPUB", DOCUMENTS, "documents.epub:read", is_text=False)

_BY_ZIP_MEMBER = {
    "word/document.xml": DOCX,
    "META-INF/container.xml": EPUB,
    "xl/workbook.xml": WORKBOOK,
    "xl/workbook.bin": WORKBOOK,
    "META-INF/manifest.xml": WORKBOOK,
}
_MARKUP_SIGNATURES = {
    r"(?is)\A(?:\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype html|html|head|body)\b": HTML,
    r"<(?:\w+:)?(?:leader|datafield)\b|<[^<>]*\bmetadataPrefix=.(?:uni)?marc": MARCXML,
    r"<(?:\w+:)?(?:OAI-PMH|dc)\b|purl\.org/dc/": DUBLIN_CORE,
}
_TAGGED_SIGNATURES = {
    r"(?m)^ *TY {1,2}- ": (RIS, ".ris"),
    r"(?m)^PMID- ": (MEDLINE, ".nbib"),
    r"(?m)^PT [A-Z]\n[A-Z][A-Z0-9] ": (WOS, ".ciw"),
    r"(?m)^=(?:LDR|000)  ?[\d\\ ]{5}": (MARCMAKER, ".mrk"),
    r"(?m)^[ \t]*@\w+ *[{(][^\n]*(?:[,={}]|$)": (BIBTEX, ".bib"),
}
_BY_SUFFIX = {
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
    """Whether the file is a zip archive, other than a zip-based document or workbook."""
    return _is_zip(file) and _BY_ZIP_MEMBER.keys().isdisjoint(file.archive.namelist())


def detect(file: InputFile) -> ImportFormat:
    if _is_zip(file):
        return next(
            format for part, format in _BY_ZIP_MEMBER.items() if part in file.archive.namelist()
        )
    if file.head.startswith(b"\xd0\xcf\x11\xe0"):
        return WORKBOOK
    if file.head[:1024].lstrip().startswith(b"%PDF-"):
        return PDF
    if b"\x1e" in file.head and _MARC_DIRECTORY.search(file.head, 0, 200_000):
        return MARC
    if not (file.head and file.head_text.strip()):
        raise UnreadableError("it is empty")
    if _JSON_START.match(file.head_text):
        return JSON
    return _detect_markup(file) or _detect_tagged(file) or _detect_table_or_prose(file)


def _is_zip(file: InputFile) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _detect_markup(file: InputFile) -> ImportFormat | None:
    if not file.head_text.lstrip().startswith("<"):
        return None
    found = (
        format
        for pattern, format in _MARKUP_SIGNATURES.items()
        if re.search(pattern, file.head_text)
    )
    format = next(found, None)
    if not format and (file.head_text.lstrip().startswith("<?xml") or _suffix(file) == ".xml"):
        raise UnreadableError("it is XML, but neither MARCXML nor Dublin Core")
    return format


def _detect_tagged(file: InputFile) -> ImportFormat | None:
    """Detect RIS, MEDLINE, Web of Science, MARCMaker or BibTeX, perhaps after a banner.

    Prose or a table that only quotes such a record does not count.
    """
    for pattern, (format, suffix) in _TAGGED_SIGNATURES.items():
        if found := re.search(pattern, file.head_text):
            above = file.head_text[: found.start()]
            banner = re.findall(r"(?m)^[ \t]*[^%\s]", above)
            if not banner or _suffix(file) == suffix:
                return format
            is_prose = (
                _BY_SUFFIX.get(_suffix(file)) in (MARKDOWN, HTML) or len(banner) > _BANNER_LINES
            )
            if not (is_prose or find_header_line(above, file.mapper)[0].known_columns):
                return format
    return None


def _detect_table_or_prose(file: InputFile) -> ImportFormat:
    by_suffix = _BY_SUFFIX.get(_suffix(file), TABLE)
    may_quote_tables = by_suffix in (MARKDOWN, HTML)
    top = file.head_text.partition("\n")[0] if may_quote_tables else file.head_text
    header, separator = find_header_line(top, file.mapper)
    if by_suffix not in (TABLE, JSON):
        is_quoted = may_quote_tables and separator == "|"
        return (
            TABLE
            if not is_quoted and _has_rows_below(header, separator, file.head_text)
            else by_suffix
        )
    has_objects = by_suffix is JSON or _OBJECT_NEAR_THE_TOP.match(file.head_text)
    return JSON if has_objects and not (header.known_columns and header.row == 0) else TABLE


def _has_rows_below(header: TableHeader, separator: str, text: str) -> bool:
    """Whether rows follow the header. A file with a document's suffix needs them to be a table."""
    lines = [line for line in text.split("\n", header.row + 6)[header.row :][:6] if line.strip()]
    counts = [line.count(separator) for line in lines]
    if header.known_columns > 1:
        return all(counts[:2])
    is_grid = header.row == 0 and len(counts) > 1 and min(counts) == max(counts) > 0
    return is_grid and all(header.names) and bool(header.known_columns or separator in "\t;")


def _suffix(file: InputFile) -> str:
    return file.path.suffix.lower()
