"""Tests the default algorithm, `hybrid`: the contract, uneven subjects and real titles."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.plugin import check_algorithm
from catalog.plugin.validation import check_clusters
from catalog_plugins.hybrid import Hybrid
from matrices import corpus_of, count_tables, rng
from support import records_on, topic_paths


def test_it_keeps_the_contract():
    check_algorithm(Hybrid())


@settings(max_examples=60)
@given(table=count_tables, k=st.integers(1, 8))
@pytest.mark.filterwarnings("error")
def test_any_counts_get_valid_clusters(table, k):
    corpus = corpus_of(table)
    check_clusters(Hybrid().split(corpus, k, rng()), corpus, k)


def test_a_small_subject_is_not_lost_to_a_large_one(library):
    sizes = {"bees": 200, "glaciers": 40, "violins": 20}
    library.add([r for s, count in sizes.items() for r in records_on(s, count)], cluster=False)
    assert sorted(topic.size for topic in library.cluster("hybrid", 3)) == [20, 40, 200]
    assert (
        len({path[0] for id, path in topic_paths(library).items() if id.startswith("violins")}) == 1
    )


def test_it_beats_the_published_figure_of_kmeans_on_real_titles(library, data):
    library.add(data / "labelled/stackoverflow.jsonl.gz", cluster=False)
    library.cluster("hybrid", 20, depth=1)
    assert library.evaluate("label").against.nmi > 0.68
