"""Tests the `nmf` algorithm: its solvers against scikit-learn, its weighting and overlap."""

import numpy as np
import pytest
from sklearn.decomposition import NMF as ORACLE

from catalog_plugins.nmf import NMF, factorise, hals, multiplicative, ncut_weighted, svd_start
from matrices import corpus_of, matrix_of, planted, rng

TABLE = planted(noise=0.1)[0].astype(np.float32)


def error_after(rounds, update):
    loadings, topics = svd_start(matrix_of(TABLE), 4, rng())
    factorise(matrix_of(TABLE), loadings, topics, update, rounds, tolerance=0)
    assert min(loadings.min(), topics.min()) >= 0
    return np.linalg.norm(TABLE - loadings.T @ topics)


@pytest.mark.parametrize("update", [hals, multiplicative])
def test_the_error_falls_to_that_of_scikit_learn(update):
    errors = [error_after(rounds, update) for rounds in (0, 1, 2, 300)]
    assert errors == sorted(errors, reverse=True)
    expected = ORACLE(4, random_state=0).fit(TABLE).reconstruction_err_
    assert errors[-1] == pytest.approx(expected, rel=1e-3)


def test_hals_needs_fewer_rounds():
    assert error_after(4, hals) < error_after(4, multiplicative)


def test_the_weighted_form_divides_by_the_root_of_a_rows_total_similarity():
    weighted = ncut_weighted(matrix_of([[1, 0], [1, 0], [1, 0], [1, 0], [0, 1]]))
    assert weighted.data.tolist() == [0.5, 0.5, 0.5, 0.5, 1]


@pytest.mark.parametrize(("overlap", "memberships"), [(0, 1), (0.3, 2)])
def test_a_second_weight_near_the_first_gives_overlap(overlap, memberships):
    table = [[1, 1, 0, 0]] * 10 + [[0, 0, 1, 1]] * 10 + [[1, 1, 1, 1]]
    clusters = NMF(overlap=overlap).split(corpus_of(table), 2, rng())
    counts = np.bincount(np.concatenate([cluster.members for cluster in clusters]))
    assert counts.tolist() == [1] * 20 + [memberships]
