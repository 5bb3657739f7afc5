"""Backups, and putting them back."""

import shutil
from zipfile import ZipFile

import pytest

from catalog import Catalog, CatalogError
from support import configure, records_on


def state(library):
    return list(library.export()), library.topics(hidden=True), library.edits.history()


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


@pytest.mark.parametrize("mishap", ["deleted", "overwritten"])
def test_a_lost_store_is_restored(small, tmp_path, mishap):
    small.backup(tmp_path / "saved.zip")
    saved = state(small)
    if mishap == "deleted":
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
