"""Tests scoring a tree with `Catalog.evaluate`, and comparing algorithms with `compare`."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn import metrics

from catalog import Catalog, CatalogError
from catalog.evaluation.classes import Classes
from catalog.evaluation.scorer import Scorer
from catalog.model.topics import TopicRow
from catalog.plugin.registry import DEFAULT_ALGORITHM
from catalog.topics.assignments import Assignments
from catalog.topics.clustering import Clustering
from support import records_on, three_subjects, titled, topic_paths


def labelled(records):
    return [record | {"Label": record["id"].split("-")[0]} for record in records]


@pytest.fixture
def classed(library):
    library.add(labelled(three_subjects()), cluster=False)
    library.cluster(topics=3)
    return library


def test_a_worked_case_with_overlap_depth_and_unsorted(library):
    library.add(titled("bee", "bee wax", "wax", "ice", "ice bee", "the"), cluster=False)
    hierarchy = [
        (-1, "root", ""),
        (0, "topic", "Bees"),
        (1, "topic", "Wax"),
        (1, "general", "General"),
        (0, "topic", "Ice"),
        (0, "unsorted", "Unsorted"),
    ]
    topics = [
        TopicRow(parent, position, kind, name)
        for position, (parent, kind, name) in enumerate(hierarchy)
    ]
    # Record 5 has its primary leaf under Ice, and a secondary membership under Bees.
    assignments = np.array(
        [(1, 3, 1), (2, 2, 1), (3, 2, 1), (4, 4, 1), (5, 4, 1), (5, 3, 0), (6, 5, 1)]
    )
    scorer = Scorer(sparse.csr_array(np.eye(6)), Classes("c", np.array([0, 1, 1, 2, 0, -1])))
    with library.reading() as reader:
        index = reader.snapshot.index
        scores = scorer.score(
            Clustering(topics, Assignments.from_rows(assignments)).to_tree(index), index
        )

    assert (scores.records, scores.unsorted, scores.topics) == (6, 1, 3)
    assert [(t.label, t.size, t.coverage) for t in scores.top_topics] == [
        ("Bees", 4, 3 / 4),
        ("Ice", 2, 1),
    ]
    assert (scores.top_name_coverage, scores.name_coverage) == approx((5 / 6, 7 / 8))
    # Rows with nothing in common add 1 / 6 for each cluster, and Unsorted is one.
    assert scores.overall_similarity == approx(3 / 6)
    assert (scores.against.records, scores.against.classes) == (5, 3)
    assert scores.against.purity == approx(3 / 5)
    assert scores.against.f_measure == approx(2 / 5 + 2 / 5 + 1 / 5 * 2 / 3)


def test_a_private_column_scores_the_tree(classed):
    against = classed.evaluate("label").against
    assert (against.column, against.records, against.classes) == ("Label", 36, 3)
    assert (against.nmi, against.f_measure, against.entropy) == approx((1, 1, 0))
    assert classed.search("other:bees").total == 0


def test_the_scores_are_those_of_the_exported_records(sample):
    rows = [row for row in sample.export() if row["subjects"]]
    classes = [row["subjects"][0].lower() for row in rows]
    expected = metrics.normalized_mutual_info_score(classes, [row["topic_path"][0] for row in rows])
    assert sample.evaluate("subject").against.nmi == approx(expected)


def test_changed_records_score_as_they_would_in_a_fresh_catalog(classed, tmp_path):
    changed = labelled([three_subjects()[3] | {"abstract": "On bees, honey and wax."}])
    classed.add(changed, source=classed.status().sources[0])
    classed.add(labelled(records_on("violins", 2, first=50)))
    classed.remove("r1", "r20")
    before = classed.status()
    assert before.segments > 1

    with Catalog(tmp_path / "fresh") as fresh:
        kept = [
            {key: row[key] for key in ("title", "abstract")} | row["columns"]
            for row in classed.export()
        ]
        fresh.add(kept, cluster=False)
        fresh.cluster(topics=3)
        expected = fresh.evaluate("label")
    found = classed.evaluate("label")
    assert found.against == expected.against
    assert found.overall_similarity == approx(expected.overall_similarity)
    assert classed.compare(DEFAULT_ALGORITHM, 3)[0].evaluation.records == found.records == 36
    assert classed.status() == before


def test_a_trial_scores_the_tree_that_cluster_would_publish(classed):
    before = classed.status(), classed.topics(), topic_paths(classed)
    recipe = {"topics": 2, "seed": 5, "settings": {"stemming": False}}
    [trial] = classed.compare(DEFAULT_ALGORITHM, against="label", **recipe)
    assert (classed.status(), classed.topics(), topic_paths(classed)) == before
    classed.cluster(**recipe)
    assert trial.evaluation == classed.evaluate("label")
    assert replace(trial.evaluation, against=None) == classed.evaluate()


def test_a_setting_goes_only_to_the_algorithms_that_take_it(small):
    trials = small.compare(["magic", "bisecting", "nmf"], settings={"trials": 0})
    magic, bisecting, nmf = (trial.error for trial in trials)
    assert "No algorithm is called 'magic'" in magic
    assert "trials must be" in bisecting
    assert nmf is None


def test_a_comparison_does_not_keep_a_writer_waiting(small):
    def write_meanwhile(stage, done):
        if stage.startswith(DEFAULT_ALGORITHM) and len(small) == 36:
            small.remove("r1")

    with Catalog(small.instance.folder, write_meanwhile) as comparing:
        [trial] = comparing.compare(DEFAULT_ALGORITHM)
    assert (trial.evaluation.records, len(small)) == (36, 35)


def test_there_must_be_something_to_score(library):
    with pytest.raises(CatalogError, match="no records"):
        library.compare()
    library.add(titled("The"), cluster=False)
    with pytest.raises(CatalogError, match="no topics"):
        library.evaluate()
    library.cluster()
    scores = library.evaluate("title")
    assert (scores.records, scores.overall_similarity, scores.against.nmi) == (1, 0, 1)
