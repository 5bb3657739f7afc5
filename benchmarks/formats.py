"""Measure the speed and memory of reading each file format, against a parsing library alone.

Reading is all that happens before the store: detection, parsing, mapping and cleaning. A library
alone gives the same file's fields as Python values: for a document, its text and what it says of
itself. Where the catalog reads with a library, the comparison is with that one.
"""

import argparse
import csv
import json
import lzma
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import bibtexparser
import openpyxl
import orjson
import pymarc
import pypdfium2
import rispy
from bibtexparser.middlewares import LatexDecodingMiddleware
from Bio import Medline
from lxml import etree, html
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from benchmarks.corpora import add_data_option
from benchmarks.measuring import markdown
from catalog.formats.walker import RecordStream, Walker
from catalog.model.record import Record

ROUNDS = 5
"""The catalog and the library take turns, and the best time of each counts."""
BOOKS = 20_000

Maker = Callable[[Path, Path, int], object]
"""Writes an input at a path, from the data folder, with so many copies of its records."""


def repeated(name: str, tag: bytes = b"") -> Maker:
    """The file over and over. In XML, only the stretch from the first `tag` to the last."""

    def make(path: Path, data: Path, copies: int) -> None:
        content = (data / name).read_bytes()
        content = lzma.decompress(content) if name.endswith(".xz") else content
        start = content.index(b"<" + tag) if tag else 0
        end = content.rindex(b"</" + tag + b">") + len(tag) + 3 if tag else len(content)
        path.write_bytes(content[:start] + content[start:end] * copies + content[end:])

    return make


def folder_of(name: str) -> Maker:
    def make(path: Path, data: Path, copies: int) -> None:
        path.mkdir()
        for copy in range(copies):
            (path / f"{copy}{Path(name).suffix}").write_bytes((data / name).read_bytes())

    return make


def books(data: Path, copies: int) -> list[list[str]]:
    with lzma.open(data / "large/books.csv.xz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = islice(csv.reader(file), BOOKS + 1)
    return [header, *rows * copies]


def make_csv(path: Path, data: Path, copies: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(books(data, copies))


def make_workbook(path: Path, data: Path, copies: int) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in books(data, copies):
        sheet.append(row)
    workbook.save(path)


def make_csl(path: Path, data: Path, copies: int) -> None:
    items = json.loads((data / "formats/csl-json/manubot-references.json").read_bytes())
    path.write_text(json.dumps(items * copies))


def make_bibtex(path: Path, data: Path, copies: int) -> None:
    """With distinct keys, since the library does not decode an entry whose key it has seen."""
    text = (data / "formats/bibtex/jabref-authors.bib").read_text(encoding="utf-8")
    path.write_text("".join(re.sub(r"(@\w+\{)", rf"\1k{n}-", text) for n in range(copies)))


def make_marcmaker(path: Path, data: Path, copies: int) -> None:
    """With exactly one empty line between records, as pymarc wants."""
    _, *records = (data / "formats/mrk/loc-marcmaker-charset.mrk8").read_text("utf-8").split("=LDR")
    path.write_text("\n\n".join(f"=LDR{record.rstrip()}" for record in records * copies), "utf-8")


def lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from file


def dublin_core(path: Path) -> Iterator[object]:
    for _, record in etree.iterparse(path, tag="{*}record"):
        yield [(element.tag, element.text) for element in record.iter()]
        record.clear()


def web_page(source: bytes) -> object:
    page = html.fromstring(source)
    about = [dict(meta.attrib) for meta in page.iter("meta")]
    return page.findtext(".//title"), about, page.text_content()


def zipped(path: Path, *xml_parts: str) -> list[object]:
    """The text of the XML parts whose names end so, and of any web pages."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        trees = [etree.XML(archive.read(name)) for name in names if name.endswith(xml_parts)]
        pages = [web_page(archive.read(name)) for name in names if name.endswith("html")]
    return [*(list(tree.itertext()) for tree in trees), *pages]


def first_sheet(path: Path) -> Iterator[object]:
    workbook = CalamineWorkbook.from_path(path)
    return workbook.get_sheet_by_index(0, load_merged_cells=False).iter_rows()


def each(parse: Callable[[Path], object]) -> Callable[[Path], Iterable[object]]:
    return lambda folder: map(parse, folder.iterdir())


@dataclass(frozen=True)
class Case:
    make: Maker
    copies: int
    library: str
    parse: Callable[[Path], Any]
    """Returns what the library makes of the file. An iterator is then run to its end."""


CASES = {
    "MARC, UTF-8": Case(
        repeated("formats/marc/gpo-covid19-utf8.mrc"), 5,
        "pymarc", lambda path: pymarc.MARCReader(path.read_bytes()),
    ),
    "MARC-8": Case(
        repeated("formats/marc/gpo-nist-special-publications-marc8.mrc"), 3,
        "pymarc", lambda path: pymarc.MARCReader(path.read_bytes()),
    ),
    "MARCXML": Case(
        repeated("formats/marcxml/gpo-nist-gcr.xml", b"marc:record"), 100,
        "pymarc", lambda path: pymarc.map_xml(id, str(path)),
    ),
    "MARC-in-JSON": Case(
        repeated("formats/marc-json/loc-multiscript-880.json"), 100,
        "pymarc", lambda path: (next(iter(pymarc.JSONReader(line))) for line in lines(path)),
    ),
    "MARCMaker": Case(
        make_marcmaker, 300,
        "pymarc", lambda path: pymarc.MARCMakerReader(path.read_text("utf-8")),
    ),
    "Dublin Core": Case(
        repeated("formats/oai-dc/science-history-institute.xml", b"record"), 500,
        "lxml", dublin_core,
    ),
    "RIS": Case(repeated("formats/ris/scopus.ris"), 20, "rispy", rispy.load),
    "MEDLINE": Case(
        repeated("formats/medline/pubmed-four.txt"), 1000,
        "Biopython", lambda path: Medline.parse(lines(path)),
    ),
    "Web of Science": Case(
        repeated("formats/wos/web-of-science-plain.txt"), 300,
        "rispy",
        lambda path: rispy.load(path, implementation=rispy.WokParser, skip_unknown_tags=True),
    ),
    "BibTeX": Case(
        make_bibtex, 5,
        "bibtexparser",
        lambda path: bibtexparser.parse_file(path, append_middleware=[LatexDecodingMiddleware()]),
    ),
    "CSL-JSON": Case(make_csl, 30, "json", lambda path: json.loads(path.read_bytes())),
    "CSV": Case(make_csv, 1, "csv", lambda path: csv.DictReader(lines(path))),
    "JSON Lines": Case(
        repeated("large/papers-01.jsonl.xz"), 1,
        "orjson", lambda path: map(orjson.loads, lines(path)),
    ),
    "Excel": Case(make_workbook, 1, "calamine", first_sheet),
    "Markdown": Case(
        folder_of("formats/README.md"), 50,
        "markdown-it",
        each(lambda path: MarkdownIt().enable("table").render(path.read_text(encoding="utf-8"))),
    ),
    "HTML": Case(
        folder_of("formats/html/v8-blog.html"), 200,
        "lxml", each(lambda path: web_page(path.read_bytes())),
    ),
    "PDF": Case(
        folder_of("formats/pdf/kriha2018.pdf"), 10,
        "pypdfium2",
        each(lambda path: [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(path)]),
    ),
    "DOCX": Case(
        folder_of("formats/docx/autogen-paper.docx"), 200,
        "zipfile, lxml",
        each(lambda path: zipped(path, "/document.xml", "/core.xml")),
    ),
    "EPUB": Case(
        folder_of("formats/epub/wasteland.epub"), 200,
        "zipfile, lxml",
        each(lambda path: zipped(path, "container.xml", ".opf")),
    ),
}  # fmt: skip


def read(path: Path) -> int:
    """How many records the catalog's readers make of the file or folder."""
    readings = (found for found in Walker().walk(path) if isinstance(found, RecordStream))
    return sum(isinstance(entry, Record) for reading in readings for entry in reading.entries)


def seconds(work: Callable[[Path], object], path: Path) -> float:
    """The processor time of `work`, with any iterator that it returns run to its end."""
    start = time.process_time()
    if isinstance(result := work(path), Iterator):
        deque(result, maxlen=0)
    return time.process_time() - start


def peak_megabytes(path: Path) -> float:
    """The peak memory of a fresh process that reads the file. Linux only."""
    code = (
        "import sys; from catalog import Catalog; Catalog().preview(sys.argv[1]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, path])) / 1000


def speed_rows(data: Path, folder: Path) -> Iterator[list[str]]:
    for number, (name, case) in enumerate(CASES.items()):
        case.make(path := folder / str(number), data, case.copies)
        rounds = [(seconds(read, path), seconds(case.parse, path)) for _ in range(ROUNDS)]
        count, (ours, theirs) = read(path), map(min, zip(*rounds, strict=True))
        rates = f"{count / ours:,.0f}", case.library, f"{count / theirs:,.0f}"
        yield [name, *rates, f"{ours / theirs:.1f}"]


def memory_rows(data: Path, folder: Path) -> Iterator[list[str]]:
    for name in ("MARC, UTF-8", "MARCXML", "CSV"):
        cells = [name]
        for times in (1, 10):
            CASES[name].make(path := folder / "large", data, times * CASES[name].copies)
            cells += [f"{path.stat().st_size / 1e6:.0f} MB", f"{peak_megabytes(path):.0f} MB"]
        yield cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        headers = ["Format", "Records a second", "Library", "Alone", "Times as long"]
        print(markdown(headers, speed_rows(data, Path(folder))), end="\n\n", flush=True)
        headers = ["Format", "File", "Peak memory", "Ten times the file", "Peak memory"]
        print(markdown(headers, memory_rows(data, Path(folder))))


if __name__ == "__main__":
    main()
