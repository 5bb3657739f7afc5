"""Tests the command line's error lines, choice of instance folder, `cluster` and safe output."""

import json
import os

import pytest

from support import run, titled


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cluster", "--algorithm", "magic"], "No algorithm is called 'magic'"),
        (["cluster", "--set", "speed=11"], "no setting 'speed'"),
        (["cluster", "--set", "max_share=lots"], "max_share must be a number"),
        (["cluster", "--topics", "0"], "topics must be"),
        (["search", "bees", "--topic", "t999"], "no topic t999"),
        (["search", "bees", "--scan", "2"], "scan is a share"),
        (["remove", "7"], "not a record id"),
    ],
)
def test_a_mistake_is_one_clear_line_and_changes_nothing(small, arguments, cause):
    before = small.status(), small.topics()
    result = run(*arguments, instance=small.instance.folder)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert (small.status(), small.topics()) == before


def test_cluster_publishes_unless_it_is_a_preview(small):
    def tree(*arguments):
        return json.loads(run(*arguments, "--json", instance=small.instance.folder).stdout)

    assert len(tree("cluster", "--topics", 2, "--preview")) == 2
    assert len(tree("topics")) == 3
    assert tree("cluster", "--topics", 2) == tree("topics")
    assert {"id", "label", "size", "children"} <= tree("topics")[0].keys()


def test_the_option_outranks_the_variable_which_outranks_the_working_folder(small, tmp_path):
    def records(*arguments, **options):
        return json.loads(run(*arguments, "--json", cwd=tmp_path, **options).stdout)["records"]

    folder, nowhere = small.instance.folder, tmp_path / "nowhere"
    unset = {name: value for name, value in os.environ.items() if name != "CATALOG_INSTANCE"}
    assert records("status", env=unset) == 36
    assert records("status", instance=nowhere) == 0
    assert records("--instance", folder, "status", instance=nowhere) == 36
    assert records("status", "--instance", folder, instance=nowhere) == 36


def test_no_control_character_reaches_the_terminal(library, tmp_path):
    """An import cleans a record's text, but not the name of its file."""
    library.add(titled("Bees \x1b]0;a title\x07 of Kent"))
    here, path = library.instance.folder, tmp_path / "wasps\x07.csv"
    assert "Bees ]0;a title of Kent" in run("search", "bees", instance=here).stdout
    assert "wasps\ufffd.csv: No such file" in run("add", path, instance=here).stderr
    path.write_text("title,year\nWasps,1990\n")
    assert "wasps\ufffd.csv: 1 added" in run("add", path, instance=here).stderr
