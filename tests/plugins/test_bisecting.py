"""Tests the `bisecting` algorithm: its order of splits, trials, refinement and PDDP."""

import numpy as np
import pytest

from catalog.plugin import cohesion, group_sums, unit_rows
from catalog_plugins.bisecting import Bisecting, best_mirror_split, principal_direction
from matrices import corpus_of, groups, groups_by, matrix_of, planted, rng


def leaves(clusters):
    return [leaf for cluster in clusters for leaf in leaves(cluster.children) or [cluster]]


def total_cohesion(vectors, clusters):
    return cohesion(np.array([vectors[cluster.members].sum(axis=0) for cluster in clusters]))


@pytest.mark.parametrize("method", ["mirror", "pddp"])
def test_without_refinement_the_tree_of_splits_is_kept(method):
    table, topics = planted(noise=0)
    halves = Bisecting(method, refine=0).split(corpus_of(table), 4, rng())
    assert len(halves) == 2
    assert groups(leaves(halves)) == groups_by(topics)


def test_the_largest_cluster_is_the_one_that_is_split():
    table = [[1, 0, 0, 0]] * 5 + [[2, 1, 0, 0]] * 5 + [[0, 0, 1, 0]] * 20 + [[0, 0, 2, 1]] * 20
    found = leaves(Bisecting(refine=0).split(corpus_of(table), 3, rng()))
    assert sorted(len(leaf.members) for leaf in found) == [10, 20, 20]


def test_refinement_tightens_the_leaves():
    corpus = corpus_of(rng().poisson(0.3, (300, 40)), reduction="none")
    plain, refined = (leaves(Bisecting(refine=r).split(corpus, 8, rng())) for r in (0, 10))
    assert total_cohesion(corpus.tfidf, refined) > total_cohesion(corpus.tfidf, plain)


def test_the_tightest_trial_is_kept():
    vectors = unit_rows(rng().standard_normal((100, 6), np.float32))

    def outcome(seeds):
        sides = vectors @ best_mirror_split(vectors, vectors.mean(axis=0), seeds) > 0
        return cohesion(group_sums(vectors, sides.astype(int), 2))

    single_trials = [outcome(vectors[[seed]]) for seed in range(5)]
    assert outcome(vectors[:5]) == pytest.approx(max(single_trials))
    assert max(single_trials) > min(single_trials)


@pytest.mark.parametrize("form", [np.asarray, matrix_of])
def test_the_principal_direction_is_that_of_the_centred_rows(form):
    points = rng().random((80, 4), np.float32) * np.float32([1, 3, 1, 2]) + np.float32(5)
    mean = points.mean(axis=0)
    expected = np.linalg.svd(points - mean)[2][0]
    found = principal_direction(form(points), mean, rng())
    assert abs(found @ expected) == pytest.approx(1, abs=1e-3)
