import gzip
import json

import pytest
from click.testing import CliRunner

from catalog.cli import main
from support import found, titled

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


def test_a_stray_file_in_a_folder_is_reported_but_is_no_failure(catalog, tmp_path):
    (tmp_path / "shelf").mkdir()
    assert "no file to import" in catalog("add", "shelf").stderr
    result = catalog("add", "shelf", **{"shelf/a.txt": "Moss", "shelf/b.txt": ""})
    assert (result.exit_code, "shelf/b.txt: it is empty" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    "pairs", [("Werk=title", "Verfasser=author"), ("title=Werk", "authors=Verfasser")]
)
def test_map(catalog, library, pairs):
    catalog("add", "a", *(f"--map={pair}" for pair in pairs), a=GERMAN)
    assert found(library, "varga") == ["Salzstraßen"]


def test_a_dry_run_shows_the_reading_and_stores_nothing(catalog, library):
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
