"""Tests backup and restore: damage, old formats, and that a restore exposes no private field."""

import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from filelock import FileLock

from catalog import Catalog, CatalogError
from catalog.errors import DamagedStoreError
from catalog.store.schema import MIGRATIONS
from catalog.writing.recovery import backup_folder
from crashes import assert_consistent, state, with_a_backup
from support import configure, found, records_on, run

PAGE = 16384
PUBLIC_SETTINGS = """# Agreed in May.
name = "Annexe"
public_columns = ["Shelf", "Price"]  # For the sale.
private_fields = ["url"]
show_full_text = true
documents_folder = "reports"
"""


def test_a_restore_is_seen_by_an_open_catalog_and_can_itself_be_undone(small, tmp_path):
    configure(small, 'name = "Annexe"')
    small.edits.rename("t1", "Mine")
    small.backup(tmp_path / "saved.zip")
    assert ZipFile(tmp_path / "saved.zip").namelist() == ["catalog.sqlite", "settings.toml"]
    saved = state(small)
    small.add(records_on("lighthouses"))
    later = state(small)
    kept = Catalog(small.instance.folder).restore(tmp_path / "saved.zip")
    assert state(small) == saved
    small.add([{"title": "Mead"}])
    assert small.search("mead").hits[0].id == "r49"
    small.restore(kept)
    assert state(small) == later


@pytest.mark.parametrize("loss", ["deleted", "overwritten"])
def test_a_lost_store_is_restored(small, tmp_path, loss):
    small.backup(tmp_path / "saved.zip")
    saved = state(small)
    if loss == "deleted":
        shutil.rmtree(small.instance.folder)
    else:
        small.close()
        small.instance.store.write_bytes(b"x" * 50_000)
    Catalog(small.instance.folder).restore(tmp_path / "saved.zip")
    assert state(small) == saved


def test_the_look_of_the_site_comes_back_in_another_folder(small, tmp_path):
    files = {
        "settings.toml": 'logo = "art/mark.svg"',
        "art/mark.svg": "<svg/>",
        "static/fonts/own.css": "body {}",
        "templates/home.html": "Welcome",
    }
    for name, text in (files | {"art/private.txt": "not ours"}).items():
        (small.instance.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (small.instance.folder / name).write_text(text)
    small.backup(tmp_path / "saved.zip")
    with Catalog(tmp_path / "elsewhere") as other:
        other.restore(tmp_path / "saved.zip")
    assert {name: (other.instance.folder / name).read_text() for name in files} == files
    assert not (other.instance.folder / "art/private.txt").exists()


def test_a_bad_backup_is_refused_and_a_good_one_is_not_overwritten(small, tmp_path):
    path, before = tmp_path / "saved.zip", state(small)
    small.backup(path)
    with pytest.raises(CatalogError, match="exists"):
        small.backup(path)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(CatalogError, match="not a whole backup"):
        small.restore(path)
    for content in (b"", b"x" * 5000):
        with ZipFile(path, "w") as zip:
            zip.writestr("catalog.sqlite", content)
        with pytest.raises(CatalogError, match="Cannot restore"):
            small.restore(path)
    assert state(small) == before


def zero(store, page):
    with store.open("r+b") as file:
        file.seek(page * PAGE)
        file.write(bytes(PAGE))


def test_with_any_page_zeroed_a_backup_fails_or_restores_whole(small, tmp_path):
    """Long texts and originals lie on overflow pages, where SQLite sees no damage."""
    long = tmp_path / "long.ris"
    long.write_text(f"TY  - BOOK\nTI  - Mead\nAB  - {'honey wine ' * 3000}\nER  - \n")
    small.add(long, [{"title": "Wax", "text": "candle " * 5000}])
    small.remove("r2")
    small.edits.rename("t1", "Mine")
    saved, original = state(small), small.record("r37").original
    small.backup(tmp_path / "good.zip")
    small.close()
    overlooked_by_sqlite = 0
    for page in range(small.instance.store.stat().st_size // PAGE):
        folder = tmp_path / str(page)
        shutil.copytree(small.instance.folder, folder / "instance")
        with Catalog(folder / "instance") as damaged:
            zero(damaged.instance.store, page)
            try:
                damaged.backup(folder / "saved.zip")
            except DamagedStoreError as error:
                overlooked_by_sqlite += "cannot be read" in str(error)
                assert [path.name for path in folder.iterdir()] == ["instance"]
                kept = damaged.restore(tmp_path / "good.zip")
                assert (kept / "catalog.sqlite").exists()
            else:
                damaged.restore(folder / "saved.zip")
            assert (state(damaged), damaged.record("r37").original) == (saved, original)
            assert_consistent(damaged)
    assert overlooked_by_sqlite >= 2


def test_an_index_that_disagrees_with_its_table_fails_a_backup(small, tmp_path):
    small.close()
    with closing(sqlite3.connect(small.instance.store)) as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'records_by_key'"
        start = (db.execute(query).fetchone()[0] - 1) * PAGE
    data = bytearray(small.instance.store.read_bytes())
    data[data.index(b"bees-3", start)] = ord("x")
    small.instance.store.write_bytes(data)
    with pytest.raises(DamagedStoreError, match="records_by_key"):
        small.backup(tmp_path / "saved.zip")


def test_nuls_that_came_with_an_original_are_no_damage(small, tmp_path):
    small.close()
    with closing(sqlite3.connect(small.instance.store)) as db, db:
        db.execute("UPDATE records SET original = ? WHERE number = 1", ["TY  - " + "\0" * 4096])
    small.backup(tmp_path / "saved.zip")
    small.restore(tmp_path / "saved.zip")


def test_an_older_store_is_backed_up_as_it_is_and_restored_in_the_new_format(
    library, tmp_path, monkeypatch
):
    library.instance.folder.mkdir()
    with closing(sqlite3.connect(library.instance.store)) as db:
        db.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
    stored = library.instance.store.read_bytes()
    monkeypatch.setattr("catalog.store.database.MIGRATIONS", [*MIGRATIONS, "no migration"])
    library.backup(tmp_path / "old.zip")
    assert library.instance.store.read_bytes() == stored

    monkeypatch.setattr("catalog.store.database.MIGRATIONS", [*MIGRATIONS, "CREATE TABLE new (x)"])
    for target in (library, Catalog(tmp_path / "elsewhere")):
        target.restore(tmp_path / "old.zip")
        assert (len(target), target.status().withdrawn, found(target, "mead")) == (11, 1, ["Mead"])
        with target.reading() as reader:
            assert reader.db.execute("SELECT * FROM new").fetchall() == []
    library.backup(tmp_path / "new.zip")
    monkeypatch.undo()
    with pytest.raises(CatalogError, match=r"new\.zip.*newer"):
        Catalog(tmp_path / "not upgraded").restore(tmp_path / "new.zip")


def test_a_restore_makes_nothing_public_and_says_what_it_brings_back(small, tmp_path):
    configure(small, PUBLIC_SETTINGS)
    small.add([{"title": "Mead", "location": "vault", "Shelf": "oak", "Price": "guinea"}])
    small.remove("r3")
    small.backup(tmp_path / "saved.zip")
    small.remove("r1", "r2")
    small.edits.hide(small.search("violins").topics[0].id)
    configure(small, 'private_fields = ["location"]\npublic_columns = ["SHELF"]')
    stderr = run("restore", tmp_path / "saved.zip", instance=small.instance.folder).stderr
    text = small.instance.settings.read_text()
    assert tomllib.loads(text) == {
        "name": "Annexe",
        "public_columns": ["Shelf"],
        "private_fields": ["url", "location"],
        "show_full_text": False,
        "documents_folder": "",
    }
    assert "# Agreed in May." in text and "# For the sale." in text
    assert_consistent(small)
    public = str(list(small.export(public=True)))
    assert ("oak" in public, "vault" in public, "guinea" in public) == (True, False, False)
    assert "kept private: location, Price, show_full_text, documents_folder." in stderr
    assert "2 withdrawn records" in stderr and "1 hidden topic." in stderr


def test_without_settings_a_catalog_has_the_defaults_and_a_new_folder_has_none(small, tmp_path):
    configure(small, PUBLIC_SETTINGS)
    small.backup(tmp_path / "saved.zip")
    with Catalog(tmp_path / "elsewhere") as other:
        assert other.restore(tmp_path / "saved.zip") is None
    assert other.instance.settings.read_text() == PUBLIC_SETTINGS
    small.instance.settings.unlink()
    small.restore(tmp_path / "saved.zip")
    assert tomllib.loads(small.instance.settings.read_text())["public_columns"] == []


def test_settings_without_a_catalog_are_obeyed_and_kept(small, tmp_path):
    configure(small, PUBLIC_SETTINGS)
    small.backup(tmp_path / "saved.zip")
    with Catalog(tmp_path / "elsewhere") as other:
        configure(other, 'private_fields = ["year"]')
        kept = other.restore(tmp_path / "saved.zip")
        assert "1990" not in str(list(other.export(public=True)))
    assert (kept / "settings.toml").read_text() == 'private_fields = ["year"]'


def test_unreadable_settings_stop_a_restore_but_not_a_backup(small, tmp_path):
    backup, before = with_a_backup(small), state(small)
    good = small.instance.settings.read_text()
    configure(small, 'private_fields = ["year"')
    with pytest.raises(CatalogError, match="what is private"):
        small.restore(backup)
    small.backup(tmp_path / "faulty.zip")
    configure(small, good)
    assert state(small) == before
    small.restore(tmp_path / "faulty.zip")
    assert state(small) == before


def test_a_field_made_private_during_a_restore_stays_private(small):
    def edit(stage, done):
        if stage == "Saving":
            configure(small, 'private_fields = ["abstract"]')

    Catalog(small.instance.folder, edit).restore(with_a_backup(small))
    assert "with the" not in str(list(small.export(public=True)))


def test_a_file_that_cannot_be_replaced_stops_the_restore_before_it_commits(small, caplog):
    caplog.set_level("INFO", "catalog.writing.recovery")
    backup = with_a_backup(small)
    shutil.rmtree(small.instance.templates)
    small.instance.templates.write_text("not a folder")
    before = state(small)
    with pytest.raises(CatalogError, match="templates"):
        small.restore(backup)
    assert state(small) == before
    assert_consistent(small)
    assert "Discarded an unfinished restore" in caplog.text


def test_a_restore_that_commits_is_logged_as_rolled_forward(small, caplog):
    caplog.set_level("INFO", "catalog")
    small.restore(with_a_backup(small))
    assert "Rolled a restore forward" in caplog.text and "Discarded" not in caplog.text


def test_a_failed_clean_up_is_logged_and_does_not_fail_the_change(small, caplog, monkeypatch):
    def fail(instance, database):
        raise DamagedStoreError("Could not decode 'Lost by Zebulon'")

    caplog.set_level("INFO", "catalog.writing.recovery")
    monkeypatch.setattr("catalog.writing.recovery.restrict_permissions", fail)
    assert small.remove("r1") == 1
    assert caplog.messages == ["Could not clean up after a change: DamagedStoreError"]


def test_a_change_leaves_a_running_backup_alone(small, tmp_path):
    with backup_folder(small.instance, tmp_path) as folder:
        small.remove("r1")
        assert folder.exists()


def test_a_restore_waits_for_another_writer_no_longer_than_the_timeout(small, tmp_path):
    small.backup(tmp_path / "backup.zip")
    with (
        FileLock(small.instance.lock),
        Catalog(small.instance.folder, timeout=0) as other,
        pytest.raises(CatalogError, match="Another change"),
    ):
        other.restore(tmp_path / "backup.zip")
