"""Tests of every export format: round trips, reading by other programs, and privacy."""

import csv
import io
import json
import tempfile
from pathlib import Path

import bibtexparser
import pymarc
import pytest
import rispy
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.exports import FORMATS
from catalog.exports.selection import ExportRecord
from catalog.formats import round_trip
from catalog.formats.walker import Walker
from catalog.model import cleaning
from catalog.model.record import FIELDS, Record
from support import configure, titled

DYKES = {
    "id": "dykes 1",
    "title": "Écluses & {dykes}: 50% of $5",
    "authors": ["Varga, Ilse, 1901-1980", "Office of Dykes and Canals"],
    "year": 1962,
    "subjects": ["Locks; weirs", "Canals -- History"],
    "abstract": "One paragraph.\nER  - \nAnother.",
    "text": "FULLTEXT of the book",
    "type": "Article",
    "journal": "Waterways",
    "doi": "10.1000/182",
    "volume": "7",
    "Private Notes": "SECRET",
}
MARC = (
    "=LDR  00000nam a2200000 a 4500\n=001  7\n=245  10$aMoss /$cby Ilse.\n"
    "=541  0\\$aSECRET donor$h{dollar}5\n=952  \\\\$p123\n"
)


@pytest.fixture
def mixed(library, tmp_path):
    """Three sources, with clashing ids and with none."""
    (tmp_path / "a.mrk").write_text(MARC)
    library.add([DYKES, {"id": "7", "title": "Peat"}], tmp_path / "a.mrk", [{"text": "Untitled"}])
    return library


def text(library, format, **options):
    return "".join(library.export_text(format, **options))


def saved(folder, content):
    (folder / "export").write_bytes(content.encode())
    return folder / "export"


def contents(library):
    return [[row[name] for name in (*FIELDS, "columns")] for row in library.export()]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_to_the_same_records_here_and_elsewhere(mixed, tmp_path, format):
    path = saved(tmp_path, text(mixed, format))
    with Catalog(tmp_path / "other") as other:
        other.add(titled("Bees"), path, cluster=False)
        assert contents(other)[1:] == contents(mixed)
        assert other.add(path, cluster=False).unchanged == 4
    sources = mixed.status().sources
    assert mixed.add(path).unchanged == 4
    assert mixed.status().sources == sources


AWKWARD = st.lists(st.sampled_from([*"ab \n\t;|,.\\{}$%&<'\"=@/*-~é", " and ", "TY  - ", "&amp;"]))
PROSE = AWKWARD.map("".join).map(cleaning.prose)
LINES = PROSE.map(cleaning.line)
LISTS = st.lists(LINES, max_size=3).map(cleaning.values)
RECORDS = st.builds(
    Record,
    id=st.just("r1"),
    source_id=LINES.map(cleaning.id_or_shelf),
    title=LINES.filter(bool),
    original_title=LINES,
    authors=LISTS,
    year=st.sampled_from([None, -350, 800, 1962]),
    subjects=LISTS,
    abstract=PROSE,
    text=PROSE,
    type=st.sampled_from(["", "Book", "Article", "Pamphlet"]),
    publisher=LINES,
    columns=st.dictionaries(LINES.filter(bool) | st.just("title"), PROSE.filter(bool), max_size=2),
)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=60)
@given(st.lists(RECORDS, min_size=1, max_size=2))
def test_any_record_survives_any_format(format, records):
    content = "".join(
        FORMATS[format].write([ExportRecord(record, ("t1",), "A {") for record in records])
    )
    with tempfile.TemporaryDirectory() as folder:
        streams = Walker().walk(saved(Path(folder), content))
        back = [entry for stream in streams for entry in stream.entries]
    for record, read_back in zip(records, back, strict=True):
        assert round_trip.differing_fields(record, read_back) == {}


def test_other_programs_read_the_citations(mixed):
    ris = rispy.loads(text(mixed, "ris"))[0]
    assert (ris["title"], ris["volume"], ris["doi"]) == (DYKES["title"], "7", "10.1000/182")
    assert ris["authors"] == ["Varga, Ilse", "Office of Dykes and Canals"]
    bibliography = bibtexparser.parse_string(text(mixed, "bibtex"))
    assert (len(bibliography.entries), bibliography.failed_blocks) == (4, [])
    assert bibliography.entries[0]["author"] == "Varga, Ilse and {Office of Dykes and Canals}"
    item = json.loads(text(mixed, "csl-json"))[0]
    assert (item["type"], item["container-title"]) == ("article-journal", "Waterways")
    assert item["author"][0] == {"family": "Varga", "given": "Ilse"}


def test_imported_marc_comes_back_with_all_its_fields(mixed):
    made, _, moss, _ = pymarc.parse_xml_to_array(io.StringIO(text(mixed, "marcxml")))
    assert [field.tag for field in moss] == ["001", "245", "541", "952", "887"]
    assert (moss["245"]["c"], moss["541"]["h"], moss["541"].indicator1) == ("by Ilse.", "$5", "0")
    assert (made["100"]["a"], made["710"]["a"]) == tuple(DYKES["authors"])
    assert (len(made["008"].data), made["008"].data[7:11]) == (40, "1962")


@pytest.mark.parametrize("format", FORMATS)
def test_the_public_gets_public_fields_and_importing_them_loses_nothing(mixed, tmp_path, format):
    configure(mixed, 'private_fields = ["publisher"]')
    whole, public = text(mixed, format), text(mixed, format, public=True)
    for private in ("SECRET", "FULLTEXT", "Waterways"):
        assert private in whole
        assert private not in public
    before = contents(mixed)[:3]
    mixed.add(saved(tmp_path, public))
    assert (len(mixed), contents(mixed)[:3]) == (4, before)


@pytest.mark.parametrize("format", FORMATS)
def test_a_topic_or_search_is_exported_with_its_topic_path(small, format):
    (topic,) = (t for t in small.topics() if small.search("glaciers", topic=t.id).total)
    for options in ({"topic": topic.id}, {"query": "glaciers"}):
        content = text(small, format, **options)
        assert content.count("On glaciers") == content.count(f'"{topic.id}"') == 12
        assert "On bees" not in content


def test_topic_paths_follow_their_records_in_any_order(small):
    paths = {row["id"]: row["topic_path"] for row in small.export()}
    rows = list(small.export("honey OR ice OR bow"))
    assert [row["id"] for row in rows] != sorted((row["id"] for row in rows), key=list(paths).index)
    assert all(row["topic_path"] == paths[row["id"]] for row in rows)


def test_no_csv_cell_can_run_as_a_formula(library):
    rows = [{"title": f"{sign}1+1", "authors": [f"{sign}A"], f"{sign}x": sign} for sign in "=+-@"]
    library.add(rows, cluster=False)
    cells = [cell for row in csv.reader(io.StringIO(text(library, "csv"))) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_an_edited_export_updates_and_a_stale_one_undoes_nothing(mixed, tmp_path):
    stale = text(mixed, "csv")
    report = mixed.add(saved(tmp_path, stale.replace('"1962"', '"1963"')))
    assert (report.updated, report.unchanged) == (1, 3)
    assert mixed.add(saved(tmp_path, stale)).unchanged == 4
    assert (mixed.record("r1").year, mixed.record("r1").columns["volume"]) == (1963, "7")


def test_a_row_copied_to_describe_another_work_replaces_nothing(mixed, tmp_path):
    report = mixed.add(saved(tmp_path, text(mixed, "csv").replace('"Peat"', '"Violins"')))
    assert (report.added, mixed.record("r2").title) == (1, "Peat")
