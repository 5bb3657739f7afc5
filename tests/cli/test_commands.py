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
    assert (
        records("status", env={k: v for k, v in os.environ.items() if k != "CATALOG_INSTANCE"})
        == 36
    )
    assert records("status", instance=nowhere) == 0
    assert records("--instance", folder, "status", instance=nowhere) == 36
    assert records("status", "--instance", folder, instance=nowhere) == 36


def test_a_title_cannot_steer_the_terminal(library):
    library.add(titled("Bees \x1b]0;owned\x07 of Kent"))
    printed = run("search", "bees", instance=library.instance.folder).stdout
    assert "of Kent" in printed
    assert "\x1b" not in printed
