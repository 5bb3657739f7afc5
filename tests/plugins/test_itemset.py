"""Tests the `itemset` algorithm (FIHC): mining, scoring, its tree and its labels."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.web import create_app
from catalog_plugins.itemset import Itemset
from catalog_plugins.itemset.hierarchy import build_forest
from catalog_plugins.itemset.mining import frequent_terms, mine
from catalog_plugins.itemset.scoring import Scorer, mutual_similarity
from matrices import corpus_of, count_tables, matrix_of, planted, rng, sets_matrix
from support import titled, walk


@given(table=count_tables, min_doc_freq=st.integers(1, 5))
def test_mining_finds_what_trying_every_set_finds(table, min_doc_freq):
    incidence = table > 0
    frequent = mine(matrix_of(incidence), min_doc_freq, longest=3, limit=1000)
    every = (s for length in (1, 2, 3) for s in combinations(range(incidence.shape[1]), length))
    postings = {itemset: incidence[:, itemset].all(axis=1).tolist() for itemset in every}
    assert dict(zip(frequent.itemsets, frequent.postings.toarray().tolist(), strict=True)) == {
        itemset: rows
        for itemset, rows in postings.items()
        if len(itemset) == 1 or sum(rows) >= min_doc_freq
    }


def test_the_minimum_rises_when_too_many_sets_pass():
    incidence = sets_matrix([set(range(30))] * 5 + [{0, 1, 2}])
    assert sorted(mine(incidence, 2, longest=6, limit=10).itemsets[30:]) == [
        (0, 1),
        (0, 1, 2),
        (0, 2),
        (1, 2),
    ]


def test_a_term_is_frequent_by_its_share_of_the_rows():
    incidence = sets_matrix([{0, 1, 2}, {1, 2}, {1, 2}, {2, 3}, {0}])
    assert frequent_terms(incidence, 0.6, limit=9)[0].tolist() == [2, 1]
    assert frequent_terms(incidence, 0, limit=9)[0].tolist() == [2, 1, 0]
    assert frequent_terms(incidence, 0, limit=1)[1] == 4


@given(table=count_tables)
def test_a_document_stays_in_the_cluster_of_best_score(table):
    incidence, scorer = table > 0, Scorer(matrix_of(table), 0.25)
    frequent = mine(scorer.incidence, 2, longest=2, limit=1000)
    scores = np.full((len(table), len(frequent.itemsets)), -np.inf)
    for cluster, members in enumerate(frequent.postings.toarray() > 0):
        if members.any():
            support = incidence[members].mean(axis=0)
            values = np.where(support >= 0.25, support, -incidence.mean(axis=0))
            scores[members, cluster] = table[members] @ values

    for row, best in enumerate(scorer.best_clusters(frequent.postings)):
        if incidence[row].any():
            assert scores[row, best] == pytest.approx(scores[row].max(), abs=1e-4)
        else:
            assert best == -1


def test_a_tie_goes_to_the_longer_label():
    scorer = Scorer(sets_matrix([{0, 1}] * 3), 0.25)
    frequent = mine(scorer.incidence, 2, longest=2, limit=9)
    assert [frequent.itemsets[h] for h in scorer.best_clusters(frequent.postings)] == [(0, 1)] * 3


def test_similarity_is_negative_if_either_way_is():
    assert mutual_similarity(np.array([4, -4, -4]), np.array([1, 1, -1])).tolist() == [2, -2, -2]


@pytest.mark.parametrize(("absorb", "children"), [(1, [(0, 1), (0, 2)]), (0.2, [])])
def test_a_set_hangs_under_a_subset_that_may_absorb_it(absorb, children):
    table = [[3, 1, 0]] * 3 + [[3, 0, 1]] * 3 + [[0, 1, 0]] * 4 + [[0, 0, 1]] * 4
    scorer = Scorer(matrix_of(table), 0.25)
    first, *_ = build_forest(mine(scorer.incidence, 2, longest=2, limit=9), scorer, absorb)
    assert (first.label, sorted(first.rows)) == ((0,), list(range(6)))
    assert sorted(child.label for child in first.children) == children


@pytest.mark.parametrize("merging", ["cohesion", "score"])
def test_no_cluster_has_too_many_children_to_browse(merging):
    corpus = corpus_of(rng().poisson(0.03, (3000, 150)))
    answer = Itemset(merging=merging).split(corpus, 3, rng())
    assert len(answer) == 3
    assert max(len(cluster.children) for cluster in walk(answer)) == 12


def test_a_label_is_frequent_in_its_cluster():
    corpus = corpus_of(planted(rows=100, noise=0.1)[0])
    labelled = [c for c in walk(Itemset().split(corpus, 4, rng())) if len(c.terms)]
    assert len(labelled) > 4
    for cluster in labelled:
        has_term = corpus.counts.toarray()[cluster.members][:, cluster.terms] > 0
        assert has_term.all(axis=1).mean() >= 0.25


def test_its_own_hierarchy_and_labels_reach_the_pages(library):
    """No topic is large enough for the catalog to split, so the subtopics are the algorithm's."""
    kinds = {"violin": ["varnish", "concerto"], "glacier": ["moraine", "crevasse"]}
    titles = [f"{top} {top} {top} {kind}" for top in kinds for kind in kinds[top]] * 20
    library.add(titled(*titles), cluster=False)
    topics = library.cluster("itemset", 2, settings={"absorb": 1})
    client = create_app(library.instance.folder).test_client()

    assert len(topics) == 2
    for top, names in kinds.items():
        (topic,) = [topic for topic in topics if top in topic.label.lower()]
        assert topic.label in client.get("/").text
        assert [child.size for child in topic.children] == [20, 20]
        for name in names:
            (child,) = [child for child in topic.children if name in child.label.lower()]
            assert f"/topics/{child.id}" in client.get(f"/topics/{topic.id}").text
            assert child.label in client.get(f"/topics/{child.id}").text
    assert not any(topic.children for topic in library.cluster("kmeans", 2))
