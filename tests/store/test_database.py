import sqlite3
from contextlib import closing

import pytest

from catalog import CatalogError
from catalog.store.database import Database
from catalog.store.schema import MIGRATIONS
from support import titled


def test_reading_creates_nothing(library):
    assert (len(library), library.duplicates(), list(library.export())) == (0, [], [])
    assert not library.instance.folder.exists()


def test_an_older_store_is_migrated_with_its_records(library, monkeypatch):
    library.add(titled("Moss"), cluster=False)
    later = [*MIGRATIONS, "CREATE TABLE later (x)"]
    monkeypatch.setattr("catalog.store.database.MIGRATIONS", later)
    with closing(Database(library.instance.store)) as database, database.reading() as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(later),)
        assert db.execute("SELECT count(*) FROM records LEFT JOIN later").fetchone() == (1,)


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
