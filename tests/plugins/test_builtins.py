"""Tests that `kmeans`, `bisecting`, `nmf`, `profile` and `itemset` find topics in each form."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.evaluation.measures import nmi
from catalog.plugin import check_algorithm
from catalog.plugin.registry import make_algorithm
from catalog.plugin.validation import check_clusters
from matrices import corpus_of, count_tables, planted, rng
from support import three_subjects, topic_paths

NAMES = ["kmeans", "bisecting", "nmf", "profile", "itemset"]
FORMS = [
    *((name, {}) for name in NAMES),
    ("kmeans", {"form": "euclidean"}),
    ("bisecting", {"method": "pddp"}),
    ("bisecting", {"refine": 0}),
    ("nmf", {"weighted": True, "overlap": 0.3}),
    ("nmf", {"start": "svd"}),
    ("nmf", {"start": "random", "solver": "multiplicative"}),
    ("profile", {"guarded": False, "overlap": 0}),
    ("profile", {"concepts": 0, "nucleus": 4, "overlap": 0.5}),
    ("itemset", {"paper": True}),
]
REDUCTIONS = ["svd", "random", "top", "none"]


@pytest.mark.parametrize(("name", "form"), FORMS, ids=str)
def test_it_keeps_the_contract(name, form):
    check_algorithm(make_algorithm(name, form)[0])


@pytest.mark.parametrize(("name", "form"), FORMS, ids=str)
@settings(max_examples=40)
@given(table=count_tables, k=st.integers(1, 8), reduction=st.sampled_from(REDUCTIONS))
@pytest.mark.filterwarnings("error")
def test_any_counts_get_valid_clusters_without_the_empty_rows(name, form, table, k, reduction):
    corpus = corpus_of(table, reduction=reduction)
    clusters = make_algorithm(name, form)[0].split(corpus, k, rng())
    check_clusters(clusters, corpus, k)
    assert {row for cluster in clusters for row in cluster.members} <= set(corpus.filled)


def test_paper_is_short_for_the_published_settings():
    corpus = corpus_of(rng().integers(3, size=(60, 40)))
    published = {"concepts": 0, "nucleus": 4, "guarded": False, "revive": False}
    short, long, default = (
        [list(c.members) for c in make_algorithm("profile", form)[0].split(corpus, 4, rng())]
        for form in ({"paper": True}, published, {})
    )
    assert short == long != default


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_it_finds_planted_topics_under_every_reduction(name, reduction):
    table, topics = planted()
    clusters = make_algorithm(name, {})[0].split(corpus_of(table, reduction=reduction), 4, rng())
    labels = np.full(len(topics), -1)
    for label, cluster in enumerate(clusters):
        labels[cluster.members] = label
    assert nmi(topics, labels) > 0.85


@pytest.mark.parametrize("name", NAMES)
def test_a_catalog_gets_a_topic_for_each_subject(library, name):
    library.add(three_subjects(), cluster=False)
    library.cluster(name, 3)
    pairs = {(id.split("-")[0], path[0]) for id, path in topic_paths(library).items()}
    assert len(pairs) == len({topic for _, topic in pairs}) == 3


@pytest.fixture(scope="module")
def questions(data, tmp_path_factory):
    with Catalog(tmp_path_factory.mktemp("questions")) as library:
        library.add(data / "labelled" / "stackoverflow.jsonl.gz", cluster=False)
        yield library


@pytest.mark.parametrize(
    ("name", "floor"),
    {"kmeans": 0.64, "bisecting": 0.6, "nmf": 0.64, "profile": 0.5, "itemset": 0.6}.items(),
)
def test_it_recovers_the_tags_of_real_questions(questions, name, floor):
    questions.cluster(name, 20, depth=1)
    rows = [(row["columns"]["label"], row["topic_path"][0]) for row in questions.export()]
    assert nmi(*zip(*rows, strict=True)) > floor
