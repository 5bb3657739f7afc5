"""Tests the output and the errors of `catalog evaluate` and `catalog compare`."""

import json

import pytest

from catalog.plugin.registry import algorithm_names
from support import run


def test_evaluate_prints_what_python_returns(small):
    scores, here = small.evaluate("year"), small.instance.folder
    as_json = run("evaluate", "--against", "Year", "--json", instance=here).stdout
    assert json.loads(as_json) == scores.as_json()
    text = " ".join(run("evaluate", "--against", "Year", instance=here).stdout.split())
    assert f"12 100% {scores.top_topics[0].label}" in text
    assert f"Overall similarity {scores.overall_similarity:.3f}" in text
    assert f"Against year: 12 values in 36 records NMI {scores.against.nmi:.3f}" in text


def test_compare_tries_every_algorithm_unless_some_are_named(small):
    result = run("compare", "--topics", 3, "--json", instance=small.instance.folder)
    trials = json.loads(result.stdout)
    assert [trial["algorithm"] for trial in trials] == algorithm_names()
    assert all(trial["evaluation"]["records"] == 36 for trial in trials)


def test_compare_prints_quality_time_and_labels(small):
    arguments = "compare", "magic", "bisecting", "--topics", 3, "--against", "year"
    result = run(*arguments, instance=small.instance.folder)
    [trial] = small.compare("bisecting", 3)
    heading, row = (line.split() for line in result.stdout.splitlines()[2:4])
    assert {"Seconds", "NMI", "F-measure"} < set(heading)
    assert row[heading.index("Similarity")] == f"{trial.evaluation.overall_similarity:.3f}"
    assert all(topic.label in result.stdout for topic in trial.evaluation.top_topics)
    assert result.returncode == 0
    assert "No algorithm is called 'magic'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evaluate", "--against", "genre"], "The columns are abstract, source_id, title, year."),
        (["compare", "--topics", "0"], "topics must be"),
        (["compare", "--set", "speed=11"], "has a setting 'speed'"),
        (["compare", "magic"], "No algorithm is called 'magic'"),
    ],
)
def test_a_mistake_is_one_clear_line(small, arguments, cause):
    result = run(*arguments, instance=small.instance.folder)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
