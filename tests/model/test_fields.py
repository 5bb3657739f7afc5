"""Tests that one declaration in `Record` adds a field everywhere, on a copy of the source."""

import csv
import io
import json
import os
import shutil
import sys
from urllib.request import urlopen

import pytest
from lxml import html

from support import ROOT, run, serving

LAST_DECLARATION = "    columns: Mapping[str, str]"
BINDERS = """\
    binders: tuple[str, ...] = declare(
        (),
        "Bound by",
        cleaning.values,
        index=IndexField("binder"),
        facet=Facet("binder", "Binder"),
        sort=SortKey("binder", "Binder", names.first_name_key, ("binders",)),
    )
    price: str = declare("", "Price", cleaning.line, index=IndexField("price"), is_public=False)
    lot: int | None = declare(None, "Lot", cleaning.year, is_public=False, is_identifying=True)
"""
SHEET = """\
id,title,Bindery,Paid
1,Salt roads,Zaehnsdorf; Riviere,ninepence
2,Peat and its uses,Riviere,
3,Tide tables,,
"""
MARC = """\
=LDR  00000nam a2200000 a 4500
=001  7
=245  00$aMoss
=563    $aUnknown

=LDR  00000nam a2200000 a 4500
=001  8
=245  00$aFerns
=563    $aSangorski
"""


class Source:
    """A copy of the package, which runs in processes of its own."""

    def __init__(self, folder):
        self.folder = folder
        for part in ("catalog", "templates"):
            shutil.copytree(ROOT / part, folder / part)
        self.command = "env", f"PYTHONPATH={folder}{os.pathsep}{ROOT / 'plugins'}", sys.executable
        self.command += "-P", "-m", "catalog"

    def edit(self, file, old, new):
        path = self.folder / "catalog" / file
        text = path.read_text("utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), "utf-8")

    def add_fields(self):
        self.edit("model/record.py", LAST_DECLARATION, BINDERS + LAST_DECLARATION)

    def run(self, *arguments, instance):
        result = run(*arguments, instance=instance, command=self.command)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, *arguments, instance):
        return json.loads(self.run(*arguments, "--json", instance=instance))


@pytest.fixture
def source(tmp_path):
    return Source(tmp_path / "source")


def test_a_declared_field_reaches_every_interface(source, tmp_path):
    source.add_fields()
    instance, sheet = tmp_path / "instance", tmp_path / "books.csv"
    sheet.write_text(SHEET)
    source.run("add", sheet, "--map=Bindery=binders", "--map=Paid=price", instance=instance)
    source.run("correct", "r3", "binders=Cockerell", "lot=1234", instance=instance)

    def found(*query):
        return [hit["id"] for hit in source.json("search", *query, instance=instance)["hits"]]

    assert found("zaehnsdorf") == ["r1"]
    assert found("binder:cockerell") == ["r3"]
    assert found("", "--sort=binder") == ["r3", "r2", "r1"]
    assert found("ninepence") == []

    exported = source.run("export", "--format=csv", instance=instance)
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert [row["binders"] for row in rows] == ["Zaehnsdorf; Riviere", "Riviere", "Cockerell"]
    assert rows[0]["price"] == "ninepence"

    with serving("serve", "--instance", instance, command=source.command) as address:

        def get(path):
            with urlopen(address + path) as response:
                text = response.read().decode()
            assert "ninepence" not in text
            return json.loads(text) if path.startswith("/api") else html.fromstring(text)

        counts = {v["value"]: v["count"] for v in get("/api/search")["facets"]["binder"]}
        assert counts == {"Riviere": 2, "Zaehnsdorf": 1, "Cockerell": 1}
        assert get("/api/search?binder=riviere")["total"] == 2
        assert get("/api/records/r1")["binders"] == ["Zaehnsdorf", "Riviere"]
        schema = get("/api/openapi.json")["components"]["schemas"]["Record"]
        assert schema["properties"]["binders"]["type"] == "array"

        sidebar = get("/search").xpath("//section[h2='Binder']//bdi/text()")
        assert sidebar == ["Riviere", "Cockerell", "Zaehnsdorf"]
        (link,) = get("/records/r1").xpath("//dt[.='Bound by']/following-sibling::dd[1]/a")
        assert link.text_content() == "Zaehnsdorf"
        assert get(link.get("href")).get_element_by_id("records").text == "1 record"


@pytest.mark.parametrize("format", ["ris", "marcxml"])
def test_a_declared_field_survives_a_marc_correction_and_an_export(source, tmp_path, format):
    source.add_fields()
    first, second = tmp_path / "first", tmp_path / "second"
    sheet, marc, export = tmp_path / "books.csv", tmp_path / "moss.mrk", tmp_path / "export"
    sheet.write_text(SHEET)
    marc.write_text(MARC)
    source.run("add", sheet, "--map=Bindery=binders", "--map=Paid=price", instance=first)
    source.run("add", marc, "--map=563=binders", instance=first)
    source.run("correct", "r4", "binders=Cockerell", "price=2s", "year=1963", instance=first)
    export.write_text(source.run("export", f"--format={format}", instance=first), "utf-8")

    assert source.json("add", export, instance=first)["unchanged"] == 5
    source.run("add", export, instance=second)
    rows = [json.loads(line) for line in source.run("export", instance=second).splitlines()]
    assert [(row["binders"], row["price"], row["year"]) for row in rows] == [
        (["Zaehnsdorf", "Riviere"], "ninepence", None),
        (["Riviere"], "", None),
        ([], "", None),
        (["Cockerell"], "2s", 1963),
        (["Sangorski"], "", None),
    ]
    public = source.run("export", f"--format={format}", "--public", instance=first)
    assert "Cockerell" in public
    assert "ninepence" not in public


def test_a_version_without_the_field_names_it_in_one_line(source, small):
    source.add_fields()
    source.run("correct", "r1", "binders=Riviere", instance=small.instance.folder)
    result = run("show", "r1", instance=small.instance.folder)
    assert result.returncode == 1
    assert "does not declare (binders)" in result.stderr and "Traceback" not in result.stderr


def test_a_catalog_and_its_exports_outlast_a_new_field(source, small, tmp_path):
    instance, export = small.instance.folder, tmp_path / "export.jsonl"
    export.write_text("".join(small.export_text("jsonl")), "utf-8")
    stamps = [row["stamp"] for row in small.export()]
    source.add_fields()

    assert source.json("search", "bees", instance=instance)["facets"]["binder"] == []
    rows = map(json.loads, source.run("export", instance=instance).splitlines())
    assert [row["stamp"] for row in rows] == stamps
    assert source.json("add", export, instance=instance)["unchanged"] == len(stamps)


@pytest.mark.parametrize(
    ("file", "old", "new", "is_rebuilt"),
    [
        ("model/record.py", '"title", weight=3', '"title", weight=4', True),
        ("model/record.py", "sort_key=names.name_key", "sort_key=names.direct_order", True),
        ("analysis/words.py", "MAX_WORD_LENGTH = 100", "MAX_WORD_LENGTH = 90", True),
        ("model/record.py", '"Call number"', '"Shelf mark"', False),
    ],
)
def test_a_change_to_what_shapes_the_index_rebuilds_it(source, small, file, old, new, is_rebuilt):
    before = small.status().index
    source.edit(file, old, new)
    after = source.json("status", instance=small.instance.folder)["index"]
    assert (after != before) == is_rebuilt


def test_another_version_of_the_stemmer_rebuilds_the_index(source, small):
    before = small.status().index
    (source.folder / "sitecustomize.py").write_text("import Stemmer; Stemmer.version = lambda: '0'")
    assert source.json("status", instance=small.instance.folder)["index"] != before
