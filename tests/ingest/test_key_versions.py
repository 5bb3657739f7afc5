"""Tests that match keys stored by another version are recomputed before a write uses them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from importing import add, public_titles

BOOKS = [
    {"title": "Æsop’s Fables", "author": "Sørensen, Carl", "year": 1912, "status": "in"},
    {"title": "Łąki i pola", "author": "Chrupała, Ewa", "year": 1960, "status": "in"},
    {"title": "Война и мир", "author": "Толстой, Лев", "year": 1869, "status": "in"},
    {"title": "がらすの海", "author": "山田, 花子", "year": 1999, "status": "in"},
]


@pytest.fixture
def old(library):
    """A store of format 2, whose keys kept "æ" and "ł" but folded "й" and "が".

    Import 1 added `BOOKS` to the source "shelf", and import 2 the first of them to "annexe".
    The file must never change.
    """
    library.instance.folder.mkdir()
    with closing(sqlite3.connect(library.instance.store)) as db:
        db.executescript(Path(__file__).with_name("format_2.sql").read_text(encoding="utf-8"))
    return library


def stored_keys(library):
    with library.reading() as reader:
        return [reader.db.execute(f"SELECT * FROM {t}").fetchall() for t in ("marks", "title_keys")]


def duplicates(library):
    return [duplicate.ids for duplicate in library.duplicates()]


def test_rows_without_ids_are_still_linked(old):
    before, on_loan = stored_keys(old), [book | {"status": "out"} for book in BOOKS]
    assert old.preview(on_loan)[0].updated == 4
    assert stored_keys(old) == before
    assert add(old, on_loan) == (0, 4, 0)
    assert all(
        set(now).isdisjoint(then) for now, then in zip(stored_keys(old), before, strict=True)
    )


def test_duplicates_are_found_before_and_after_the_keys_are_recomputed(old):
    assert duplicates(old) == [("r1", "r5")]
    add(old, BOOKS[2:3], source="loft")
    assert duplicates(old) == [("r1", "r5"), ("r3", "r6")]


def test_undoing_an_import_removes_its_keys(old):
    old.undo_import(1)
    assert (public_titles(old), duplicates(old)) == ([BOOKS[0]["title"]], [])
    assert list(map(len, stored_keys(old))) == [1, 1]


def test_a_restored_backup_is_still_linked(old, tmp_path):
    old.backup(tmp_path / "old.zip")
    add(old, BOOKS, source="shelf")
    old.restore(tmp_path / "old.zip")
    assert add(old, [book | {"status": "out"} for book in BOOKS]) == (0, 4, 0)


def test_keys_are_recomputed_once_for_each_version_and_as_imports_made_them(
    library, monkeypatch, caplog
):
    caplog.set_level("INFO", "catalog.ingest")
    for source in ("shelf", "annexe", "undone"):
        add(library, BOOKS, source=source)
    library.undo_import()
    library.correct("r1", {"title": "Mead"})
    library.remove("r2")
    before = stored_keys(library)
    monkeypatch.setattr("catalog.ingest.upgrading.KEYS_VERSION", "next")
    monkeypatch.setattr("catalog.store.match_keys.BULK_RECORDS", 3)
    for _ in range(2):
        assert add(library, BOOKS, source="shelf") == (0, 0, 4)
    assert stored_keys(library) == before
    assert caplog.messages == ["Recomputed the match keys of 8 records for version next"]
