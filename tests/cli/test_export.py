"""Tests `catalog export`: its default format, its options and an unknown topic."""

import json

from support import run


def test_json_lines_is_the_default(small):
    rows = list(map(json.loads, run("export", instance=small.instance.folder).stdout.splitlines()))
    assert rows == list(small.export())
    assert {"id", "source_id", "title", "authors", "year", "subjects", "topic_path"} < set(rows[0])


def test_a_search_is_exported_in_the_chosen_format_for_the_public(small):
    small.add([{"title": "Écluses", "Private Notes": "SECRET"}])
    options = "--format", "ris", "--query", "ecluses", "--public"
    written = run("export", *options, instance=small.instance.folder, text=False).stdout.decode()
    assert (written.count("TY  - "), "Écluses" in written, "SECRET" in written) == (1, True, False)


def test_an_unknown_topic_writes_nothing(small):
    result = run("export", "--format", "csv", "--topic", "t999", instance=small.instance.folder)
    assert (result.returncode, result.stdout, "t999" in result.stderr) == (1, "", True)
