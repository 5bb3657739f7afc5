"""Tests that a store, backup or export of format 1 (version 0.1.0) opens and takes imports.

The files `format_1.*` must never change. A change to the schema is a new migration.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from importing import add, public_titles, save
from support import found

HERE = Path(__file__).parent
SHELF = [
    {"title": "Peat fires", "author": "Li, Xia", "year": 2001, "status": "on order"},
    {"title": "Salt roads", "author": "Varga, Ilse", "year": 1962, "status": "on order"},
    {"title": "Lantern keepers", "author": "Quill, Odile", "year": 1975, "status": "on order"},
]


@pytest.fixture(params=["store", "backup"])
def old(library, tmp_path, request):
    with closing(sqlite3.connect(store := tmp_path / "catalog.sqlite")) as db:
        db.executescript((HERE / "format_1.sql").read_text(encoding="utf-8"))
    if request.param == "store":
        library.instance.folder.mkdir()
        store.rename(library.instance.store)
    else:
        with ZipFile(tmp_path / "old.zip", "w") as zip:
            zip.write(store, store.name)
        library.restore(tmp_path / "old.zip")
    return library


def test_it_has_its_records_sources_withdrawals_corrections_and_versions(old):
    assert public_titles(old) == ["Ferns", "Moss", "On bees", "Peat fires", "Salt roads"]
    sources = [(source.name, source.records, source.withdrawn) for source in old.sources()]
    assert sources == [("shelf", 2, 1), ("loans", 2, 0), ("papers", 1, 0)]
    assert [(v.cause, v.record.year, v.record.publisher) for v in old.versions("r4")] == [
        ("imported", None, "Fen Press"),
        ("corrected", 1990, "Fen Press"),
        ("imported", 1990, "Harbour Books"),
    ]
    assert (old.imports(), old.reinstate("r3")) == ([], 1)


def test_its_files_come_again_without_doubling(old, tmp_path):
    assert add(old, SHELF) == (0, 0, 3)
    assert add(old, [book | {"status": "available"} for book in SHELF]) == (0, 3, 0)
    assert add(old, save(tmp_path / "papers/bees.txt", "On bees\n\nAll about bees.").parent)[0] == 0
    assert len(old) == 5


def test_a_column_that_was_mapped_to_private_stays_so(old):
    row = {"id": 2, "title": "Ferns", "publisher": "Fen Press", "description": "Lost by Zebulon 2"}
    assert (add(old, [row]), found(old, "zebulon")) == ((0, 0, 1), [])


def test_its_export_changes_only_what_is_edited_in_it(old, tmp_path):
    assert add(old, HERE / "format_1.csv") == (0, 0, 5)
    edited = (HERE / "format_1.csv").read_text(encoding="utf-8").replace('"Moss"', '"Lichens"')
    assert add(old, save(tmp_path / "edited.csv", edited)) == (0, 1, 4)
    assert (old.record("r4").title, old.record("r4").publisher) == ("Lichens", "Harbour Books")


def test_restoring_a_backup_keeps_a_column_private_that_is_so_now(old, tmp_path):
    hives = [{"id": "h1", "title": "Hives", "summary": "Kept by Ottoline"}]
    add(old, hives, source="hives")
    old.backup(tmp_path / "saved.zip")
    add(old, hives, source="hives", columns={"summary": "private"})
    old.restore(tmp_path / "saved.zip")
    assert (found(old, "ottoline"), add(old, hives)) == ([], (0, 0, 1))


@pytest.mark.parametrize("taken_by", ["restore", "undo"])
def test_a_restore_keeps_private_the_columns_of_a_source_that_is_gone(old, tmp_path, taken_by):
    hives = [{"id": "h1", "title": "Hives", "summary": "Kept by Ottoline"}]
    old.backup(saved := tmp_path / "saved.zip")
    add(old, hives, source="Hives", columns={"summary": "private"})
    old.restore(saved) if taken_by == "restore" else old.undo_import()
    old.restore(saved)
    assert (add(old, hives, source="Hives"), found(old, "ottoline")) == ((1, 0, 0), [])
