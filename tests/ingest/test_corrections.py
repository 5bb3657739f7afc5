"""Tests corrections of records, made by command or in an edited export, and restoring versions."""

import csv
import io
import re

import pytest

from catalog import CatalogError
from catalog.exports import FORMATS
from importing import add, marc, save, sheet
from support import configure, found

MOSS = {
    "id": "1",
    "title": "Moss gardens",
    "author": "Varga, Ilse",
    "year": 1990,
    "publisher": "Fen Press",
    "Note": "gift",
}


@pytest.fixture
def moss(library):
    add(library, [MOSS], source="shelf")
    return library


@pytest.fixture
def edit(moss, tmp_path):
    """Imports an export, by default a fresh one, with these cells changed."""

    def edit(row=None, **cells):
        return add(moss, sheet(tmp_path / "edited.csv", [(row or exported(moss)) | cells]))

    return edit


def exported(library, **options):
    text = "".join(library.export_text("csv", **options)).removeprefix("\ufeff")
    return next(csv.DictReader(io.StringIO(text)))


def test_an_edit_holds_when_the_source_comes_again(moss, edit):
    assert edit(year="1991") == (0, 1, 0)
    assert add(moss, [MOSS]) == (0, 0, 1)
    assert (moss.record("r1").year, moss.status().sources) == (1991, ["shelf"])


def test_the_later_of_a_correction_and_an_edit_wins(moss, edit):
    moss.correct("r1", {"year": 1991})
    edit(year="1992")
    assert moss.record("r1").year == 1992
    moss.correct("r1", {"year": 1993})
    assert moss.record("r1").year == 1993


@pytest.mark.parametrize("change", [{"year": 2001}, {"publisher": "Harbour Books"}])
def test_an_old_export_changes_only_what_was_edited_in_it(moss, edit, change):
    old = exported(moss)
    add(moss, [MOSS | change])
    assert (edit(old), edit(old, title="Lichens")) == ((0, 0, 1), (0, 1, 0))
    (row,) = moss.export()
    assert row.items() >= (change | {"title": "Lichens"}).items()


def test_a_cell_can_be_edited_back_to_an_earlier_value(moss, edit):
    add(moss, [MOSS | {"publisher": "Harbour Books"}])
    edit(publisher="Fen Press")
    assert moss.record("r1").publisher == "Fen Press"


def test_taking_corrections_back_takes_edits_back_too(moss, edit):
    before = moss.record("r1")
    moss.correct("r1", {"year": 1991})
    edit(title="Lichens", Note="bought")
    assert moss.record("r1").columns == {"Note": "bought"}
    moss.correct("r1", None)
    assert moss.record("r1") == before


def test_a_blank_cell_clears_and_a_missing_column_does_not(moss, edit):
    row = exported(moss)
    assert edit({name: row[name] for name in ("id", "source_id", "title", "stamp")}) == (0, 0, 1)
    assert edit(publisher="", Note="") == (0, 1, 0)
    assert (moss.record("r1").publisher, moss.record("r1").columns) == ("", {})


def test_a_public_download_can_be_edited_and_clears_nothing(moss, edit):
    configure(moss, 'private_fields = ["year", "publisher"]')
    assert edit(exported(moss, public=True), title="Lichens") == (0, 1, 0)
    record = moss.record("r1")
    assert (record.title, record.year, record.publisher) == ("Lichens", 1990, "Fen Press")


def test_a_copied_row_is_a_new_record_wherever_it_stands(moss, tmp_path):
    row = exported(moss)
    copy = row | {"title": "Moss gardens, second series"}
    assert add(moss, sheet(tmp_path / "more.csv", [copy, row])) == (1, 0, 1)
    other = row | {"title": "Ice", "authors": "Li, Xia"}
    assert add(moss, sheet(tmp_path / "other.csv", [other])) == (1, 0, 0)
    assert moss.record("r1").title == "Moss gardens"


@pytest.mark.parametrize("format", FORMATS)
def test_a_correction_reaches_every_export_and_can_come_back_in_any(moss, tmp_path, format):
    add(moss, save(tmp_path / "a.mrk", marc(7, "Peat", more="=250  \\\\$aThird edition\n")))
    moss.correct("r2", {"title": "Turf"})
    text = "".join(moss.export_text(format, "turf"))
    assert "Turf" in text and "Peat" not in text and "Third edition" in text
    assert add(moss, save(tmp_path / "back", text.replace("Turf", "Sods"))) == (0, 1, 0)
    assert re.search("(?s)Sods.*Third edition", "".join(moss.export_text("marcxml")))


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("languages", "French"),
        ("identifiers", "0-9711122-4-X"),
        ("subjects", "Mosses--Ecology; Bogs"),
        ("year", "3 May 1962"),
        ("title", "  Salt  roads /"),
    ],
)
def test_a_correction_is_cleaned_as_an_import_is(moss, field, typed):
    add(moss, [{"title": "Other", field: typed}], source="other")
    moss.correct("r1", {field: typed})
    assert getattr(moss.record("r1"), field) == getattr(moss.record("r2"), field) != typed


@pytest.mark.parametrize(
    "fields",
    [{"year": "soon"}, {"colour": "red"}, {"url": "javascript:x"}, {"location": "C:\\me\\a.pdf"}],
)
def test_a_bad_correction_is_refused(moss, fields):
    with pytest.raises(CatalogError):
        moss.correct("r1", fields)


def test_any_version_can_be_restored_and_then_holds(moss):
    moss.correct("r1", {"title": "Lichens"})
    add(moss, later := [MOSS | {"year": 2001, "Note": "sold"}])
    assert [(v.cause, v.record.title, v.record.year) for v in moss.versions("r1")] == [
        ("imported", "Moss gardens", 1990),
        ("corrected", "Lichens", 1990),
        ("imported", "Lichens", 2001),
    ]
    moss.restore_version("r1", 1)
    add(moss, later)
    assert (found(moss, "moss 1990"), moss.record("r1").columns) == (
        ["Moss gardens"],
        {"Note": "gift"},
    )
    for version, cause in ((1, "already"), (9, "no version 9")):
        with pytest.raises(CatalogError, match=cause):
            moss.restore_version("r1", version)


def test_what_a_spreadsheet_does_to_numbers_is_no_edit(moss, edit):
    add(moss, [MOSS | {"005": "20200101120000.0", "040": "007", "call number": "813.50"}])
    row = {name.lstrip("0"): cell for name, cell in exported(moss).items()}
    assert edit(row, **{"5": "2.02E+13", "40": "7", "call_number": "813.5"}) == (0, 0, 1)
    assert edit(row, **{"40": "8"}) == (0, 1, 0)
    assert moss.record("r1").columns["040"] == "8"


def test_a_plan_says_where_a_correction_stands_over_an_update(moss):
    moss.correct("r1", {"year": 1991})
    (plan,) = moss.preview([MOSS | {"year": 2001, "publisher": ""}])
    assert (plan.examples[0].overridden, plan.changed) == (("year",), {"year": 1, "publisher": 1})
