"""Tests opening the store: migrations, newer formats, and missing or truncated files."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from catalog import Catalog, CatalogError
from catalog.errors import DamagedStoreError
from catalog.store import records
from catalog.store.database import Database
from catalog.store.schema import MIGRATIONS
from crashes import assert_consistent, state
from support import titled


def test_reading_creates_nothing(library):
    assert (len(library), library.duplicates(), list(library.export())) == (0, [], [])
    assert not library.instance.folder.exists()


def test_an_older_store_is_migrated_with_its_records(library, monkeypatch, caplog):
    caplog.set_level("INFO", "catalog.store")
    library.add(titled("Moss"), cluster=False)
    later = [*MIGRATIONS, "CREATE TABLE later (x)"]
    monkeypatch.setattr("catalog.store.database.MIGRATIONS", later)
    with closing(Database(library.instance.store)) as database, database.reading() as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(later),)
        assert db.execute("SELECT count(*) FROM records LEFT JOIN later").fetchone() == (1,)
    (message,) = caplog.messages
    assert message.endswith(f"from format {len(MIGRATIONS)} to {len(later)}")


def test_a_newer_store_is_refused_and_untouched(library):
    library.add(titled("Moss"), cluster=False)
    library.close()
    with closing(sqlite3.connect(library.instance.store)) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = library.instance.store.read_bytes()
    for use in (library.status, lambda: library.add(titled("Peat"))):
        with pytest.raises(CatalogError, match="newer"):
            use()
    assert library.instance.store.read_bytes() == before


def test_withdrawing_is_all_or_nothing(library):
    library.add(titled("Moss"), cluster=False)
    with pytest.raises(CatalogError, match="r9"):
        library.remove("r1", "r9")
    assert len(library) == 1


def test_withdrawn_and_undone_records_are_not_live(library):
    library.add(titled("Moss", "Peat"), cluster=False)
    library.add([{"title": "Ice"}], new_source=True, cluster=False)
    library.remove("r2", "r3")
    library.undo_import()
    with library.reading() as reader:
        assert [number for number in range(5) if records.is_live(reader.db, number)] == [1]
        assert records.live_count(reader.db) == 1


def contents(folder):
    """The bytes of each file, except lock files and SQLite's index of its log."""
    files = (p for p in folder.rglob("*") if not p.name.endswith((".lock", "-shm")))
    return {path: path.read_bytes() for path in files if path.is_file() and path.stat().st_size}


@pytest.mark.parametrize("length", [None, 0, 1, 100, 16384, 100_000, -16384, -1])
def test_a_missing_or_cut_store_is_damaged_and_nothing_is_deleted(small, tmp_path, length):
    saved, store = state(small), small.instance.store
    small.backup(tmp_path / "saved.zip")
    small.close()
    if length is None:
        store.unlink()
    else:
        store.write_bytes(store.read_bytes()[:length])
    before = contents(small.instance.folder)
    for use in (
        small.status,
        small.cluster,
        lambda: small.search("bees"),
        lambda: small.add(titled("Peat")),
        lambda: small.backup(tmp_path / "other.zip"),
    ):
        with pytest.raises(DamagedStoreError, match="catalog restore"):
            use()
    assert contents(small.instance.folder) == before
    kept = small.restore(tmp_path / "saved.zip")
    assert contents(kept).get(kept / store.name) == before.get(store)
    assert state(small) == saved
    assert_consistent(small)


def test_a_cut_store_is_damaged_however_long_its_log(small):
    small.close()
    small.status()  # An open connection keeps the log from being folded in.
    for number in range(8):
        small.edits.rename("t1", f"Name {number}")
    small.add([{"title": "Wax", "text": "candle " * 9000}])
    assert len(Catalog(small.instance.folder)) == 37
    os.truncate(small.instance.store, small.instance.store.stat().st_size // 2)
    for library in (small, Catalog(small.instance.folder)):
        with pytest.raises(DamagedStoreError, match="cut short"):
            len(library)


def test_the_log_of_an_emptied_store_is_kept(small, tmp_path):
    small.status()  # An open connection keeps the log from being folded in.
    small.remove("r1")
    shutil.copytree(small.instance.folder, tmp_path / "copy")
    with Catalog(tmp_path / "copy") as copy:
        copy.instance.store.write_bytes(b"")
        with pytest.raises(DamagedStoreError):
            copy.status()
    assert (tmp_path / "copy/catalog.sqlite-wal").stat().st_size
