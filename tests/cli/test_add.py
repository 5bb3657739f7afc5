"""Tests `catalog add` and the commands that list and undo imports: reports, options and errors."""

import gzip
import json
import re
import shlex

import pytest
from click.testing import CliRunner

from catalog.cli import main
from support import configure, found, titled

GERMAN = "Werk;Verfasser\nSalzstraßen;Varga, Ilse\n"


@pytest.fixture
def catalog(library, tmp_path, monkeypatch):
    """Runs a command in a folder that holds these files."""
    monkeypatch.chdir(tmp_path)

    def catalog(*arguments, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        line = ["--instance", str(library.instance.folder), *arguments]
        return CliRunner().invoke(main, line, catch_exceptions=False)

    return catalog


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "No such file"),
        ("", [], "it is empty"),
        ("title,year\n", [], "no records"),
        ("title,year\n,1990\n", [], "line 2: no title"),
        (bytes(range(256)), [], "not text"),
        (gzip.compress(b"title,year\nMoss,1990\n" * 100)[:-20], [], "ended before"),
        (b"PK\x03\x04 and no more", [], "zip"),
        ("<?xml version='1.0'?><other/>", [], "neither MARCXML nor Dublin Core"),
        (GERMAN, [], "(found 'Werk', 'Verfasser'); say which is which, as in --map"),
        (GERMAN, ["--map", "Werk=heading"], "Cannot map to 'heading'"),
        (GERMAN, ["--map", "Werk=title", "--map", "Autor=authors"], "no such column"),
        (GERMAN, ["--encoding", "runes"], "not a known encoding"),
    ],
)
def test_a_bad_file_is_one_clear_line_and_changes_nothing(
    catalog, library, content, options, cause
):
    library.add(titled("Peat"), cluster=False)
    before = library.status()
    result = catalog("add", "bad", *options, **({} if content is None else {"bad": content}))
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert library.status() == before


def test_every_record_is_accounted_for_and_one_bad_file_stops_no_other(catalog):
    result = catalog("add", "a", "b", "--json", a="", b="title,year\nMoss,1\n,2\nMoss,1\n")
    report = json.loads(result.stdout)
    assert [report[key] for key in ("added", "updated", "unchanged", "rejected")] == [1, 0, 1, 2]
    assert report["files"][1]["rejects"] == [
        {"place": "line 3", "cause": "no title, abstract or text"}
    ]
    assert result.exit_code == 1


def test_an_unreadable_file_in_a_folder_is_reported_but_is_no_failure(catalog, tmp_path):
    (tmp_path / "shelf").mkdir()
    assert "no file to import" in catalog("add", "shelf").stderr
    result = catalog("add", "shelf", **{"shelf/a.txt": "Moss", "shelf/b.txt": ""})
    assert (result.exit_code, "shelf/b.txt: it is empty" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    "pairs", [("Werk=title", "Verfasser=author"), ("title=Werk", "authors=Verfasser")]
)
def test_map_takes_a_column_and_a_field_in_either_order(catalog, library, pairs):
    catalog("add", "a", *(f"--map={pair}" for pair in pairs), a=GERMAN)
    assert found(library, "varga") == ["Salzstraßen"]


def test_a_dry_run_shows_how_a_file_is_read_and_stores_nothing(catalog, library):
    shown = catalog("add", "a", "--dry-run", "--map", "Werk=title", a=GERMAN).stdout
    for part in ("CSV or TSV, 1 record", "Werk -> title", "Private: Verfasser", "Salzstraßen"):
        assert part in shown
    (preview,) = json.loads(catalog("add", "b", "--dry-run", "--json", b="title,x\nA,1").stdout)
    assert preview["columns"] == {"title": "title", "x": None}
    assert not library.instance.folder.exists()


def test_likely_duplicates_are_reported_and_listed(catalog):
    files = {"a": "title,doi\nMoss,10.1000/1\n", "b": "@book{k, title={Moss}, doi={10.1000/1}}"}
    assert "r1 r2  Moss (same DOI)" in catalog("add", "a", "b", **files).stderr
    assert json.loads(catalog("duplicates", "--json").stdout)[0]["ids"] == ["r1", "r2"]


def test_a_nightly_update_is_planned_refused_forced_listed_and_undone(catalog, library):
    rows = [f"{n},Book {n}\n" for n in range(6)]
    catalog("add", "a", "--source", "koha", a="id,title\n" + "".join(rows))
    night = "add", "b", "--source", "koha", "--sync"
    plan = catalog(*night, "--dry-run", b="id,title\n0,Book zero\n").stdout
    assert "0 added, 1 updated, 0 unchanged, 5 withdrawn" in plan and "need --force" in plan
    refused = catalog(*night)
    assert (refused.exit_code, "--force" in refused.stderr, len(library)) == (1, True, 6)
    assert json.loads(catalog(*night, "--force", "--json").stdout)["withdrawn"] == 5
    assert "koha: 1 record, 5 withdrawn" in catalog("sources").stdout
    assert [entry["number"] for entry in json.loads(catalog("imports", "--json").stdout)] == [1, 2]
    assert "title: Book 0 -> Book zero" in catalog("versions", "r1").stdout
    assert "Undone: import 2" in catalog("imports", "undo").stderr
    catalog("versions", "r1", "--restore", "2")
    catalog("remove", "5", "--source", "koha")
    assert (len(library), library.record("r1").title) == (5, "Book zero")


@pytest.mark.parametrize(("answer", "count"), [(0, 12), (1, 24)])
def test_either_command_of_a_question_can_be_pasted(catalog, library, answer, count):
    text = "title,location\n" + "".join(f"Book {n},North\n" for n in range(12))
    catalog("add", "our list", **{"our list": text})
    asked = catalog("add", "new list", **{"new list": text.replace("North", "South")})
    command = re.findall(r"catalog (add [^;\n]+)", asked.stderr)[answer]
    assert (asked.exit_code, catalog(*shlex.split(command)).exit_code) == (1, 0)
    assert len(library) == count


def test_the_totals_count_the_files_that_were_rejected(catalog, tmp_path):
    (tmp_path / "shelf").mkdir()
    said = catalog("add", "shelf", **{"shelf/a.txt": "Moss", "shelf/b.txt": "", "shelf/c.txt": ""})
    assert re.findall(r"\d+ rejected", said.stderr) == ["2 rejected"]


def test_a_setting_that_names_nothing_is_reported(catalog, library):
    configure(library, 'public_columns = ["Shelvs"]\nlogo = "mark.png"')
    for said in (catalog("add", "a", a="title,Shelves\nMoss,3\n"), catalog("status")):
        assert "Did you mean 'shelves'?" in said.stderr and "mark.png" in said.stderr
