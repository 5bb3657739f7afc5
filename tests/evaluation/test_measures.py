"""Tests the clustering measures against worked cases and against scikit-learn."""

from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse, stats
from sklearn import metrics

from catalog.evaluation import measures

# The first cluster holds a a a b, and the second b b.
CLASSES = list("aaabbb")
CLUSTERS = [7, 7, 7, 7, 2, 2]
MIXED = -(0.75 * log2(0.75) + 0.25 * log2(0.25))

labellings = st.lists(st.tuples(st.integers(0, 5), st.integers(-1, 4)), min_size=1, max_size=60)


def groups(labels):
    return [np.flatnonzero(np.array(labels) == label) for label in set(labels)]


def test_a_worked_case():
    assert measures.entropy(CLASSES, CLUSTERS) == approx(4 / 6 * MIXED)
    assert measures.purity(CLASSES, CLUSTERS) == approx(5 / 6)
    of_clusters = log2(3) - 2 / 3
    assert measures.nmi(CLASSES, CLUSTERS) == approx((1 - 4 / 6 * MIXED) / ((1 + of_clusters) / 2))
    # Of 15 pairs, 6 share a class, 7 a cluster and 4 both. Chance would give 6 × 7 / 15 = 2.8.
    assert measures.adjusted_rand(CLASSES, CLUSTERS) == approx((4 - 2.8) / (6.5 - 2.8))
    assert measures.f_measure(CLASSES, groups(CLUSTERS)) == approx((6 / 7 + 4 / 5) / 2)


def test_f_measure_takes_each_class_at_its_best_depth_and_weighs_it_by_size():
    nodes = [np.array(rows, int) for rows in ([0, 1, 2, 3], [0, 1, 2], [3], [4], [])]
    assert measures.f_measure(list("aaabb"), nodes) == approx(3 / 5 * 1 + 2 / 5 * 2 / 3)


def test_overall_similarity_of_a_worked_case():
    vectors = sparse.csr_array(np.array([[1, 0], [0, 1], [0.6, 0.8]]))
    assert measures.overall_similarity(vectors, [0, 0, 1]) == approx(2 / 3 * 0.5 + 1 / 3)


@given(labellings)
def test_agreement_with_scikit_learn(pairs):
    classes, clusters = zip(*pairs, strict=True)
    table = metrics.cluster.contingency_matrix(classes, clusters)
    unexplained = stats.entropy(table.sum(axis=1)) - metrics.mutual_info_score(classes, clusters)
    for measure, expected in {
        measures.nmi: metrics.normalized_mutual_info_score(classes, clusters),
        measures.adjusted_rand: metrics.adjusted_rand_score(classes, clusters),
        measures.purity: table.max(axis=0).sum() / len(pairs),
        measures.entropy: unexplained / np.log(2),
    }.items():
        assert measure(classes, clusters) == approx(expected, abs=1e-9), measure.__name__


@given(labellings)
def test_overall_similarity_is_the_mean_cosine_within_clusters(pairs):
    angles, clusters = zip(*pairs, strict=True)
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    within = [len(rows) * (vectors[rows] @ vectors[rows].T).mean() for rows in groups(clusters)]
    found = measures.overall_similarity(sparse.csr_array(vectors), clusters)
    assert found == approx(sum(within) / len(pairs))


@pytest.mark.parametrize("measure", [measures.nmi, measures.adjusted_rand])
def test_a_million_rows_do_not_overflow(measure):
    halves = np.arange(1_000_000) % 2
    assert measure(halves, halves) == approx(1)
    assert measure(halves, np.arange(1_000_000) // 500_000) == approx(0, abs=1e-5)
