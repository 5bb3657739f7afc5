"""Tests the commands that edit topics, switch trees, correct, back up and set the password."""

import json
import stat

from click.testing import CliRunner

from catalog.admin.login import Authenticator
from catalog.cli import main


def catalog(library, *arguments, status=0, **options):
    line = ["--instance", library.instance.folder, *arguments]
    result = CliRunner().invoke(main, list(map(str, line)), **options)
    assert result.exit_code == status, result.output
    return result


def test_edits_are_made_listed_and_undone(small):
    for edit in ("rename t1 Mine", "merge t2 t3", "move r1 r2 t1", "split t2", "hide t1"):
        catalog(small, "topics", *edit.split())
    assert "Mine" not in catalog(small, "topics").stdout
    assert "Mine (hidden)" in catalog(small, "topics", "--hidden").stdout
    catalog(small, "topics", "undo", 1)
    history = json.loads(catalog(small, "topics", "history", "--json").stdout)
    assert [edit["number"] for edit in history] == [2, 3, 4, 5]
    assert "no topic t99" in catalog(small, "topics", "rename", "t99", "X", status=1).stderr


def test_a_preview_is_published_and_rolled_back(small):
    catalog(small, "topics", "rename", "t1", "Mine")
    said = catalog(small, "cluster", "--topics", 1, "--preview").stderr
    assert "3 gone" in said and "Not carried over: edit 1" in said and "catalog publish 2" in said
    catalog(small, "publish", 2)
    assert catalog(small, "trees").stdout.split()[:2] == ["2", "live"]
    catalog(small, "rollback")
    assert small.topics()[0].label == "Mine"


def test_a_correction_is_made_and_a_backup_restored(small, tmp_path):
    catalog(small, "correct", "r1", "authors=Varga, Ilse", "authors=Okoro, Ada", "year=1851")
    catalog(small, "backup", tmp_path / "saved.zip")
    catalog(small, "correct", "r1", "--undo")
    assert small.record("r1").year == 1990
    said = catalog(small, "restore", tmp_path / "saved.zip").stderr
    assert "Restored 36 records" in said and "before-restore-" in said
    assert (small.record("r1").year, len(small.record("r1").authors)) == (1851, 2)


def test_the_password_is_kept_as_a_hash_that_only_its_owner_can_read(library):
    catalog(library, "passwd", input="short\nshort\n", status=1)
    catalog(library, "passwd", input="long enough\n" * 2)
    assert Authenticator(library.instance).check_password("long enough")
    assert "long enough" not in library.instance.secret.read_text()
    assert stat.S_IMODE(library.instance.secret.stat().st_mode) == 0o600
    catalog(library, "passwd", "--off")
    assert not Authenticator(library.instance).check_password("long enough")
