"""Tests spherical k-means, its k-means++ seeding and its restarts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.plugin import (
    best_kmeans,
    cohesion,
    group_sums,
    seed_centroids,
    spherical_kmeans,
    unit_rows,
)
from matrices import groups_by, matrix_of, planted, rng

forms = st.sampled_from([np.asarray, matrix_of])


def scattered(seed):
    return unit_rows(rng(seed).standard_normal((60, 5), np.float32))


@given(st.integers(0, 99), st.integers(1, 6), forms)
def test_each_row_ends_at_its_nearest_centroid(seed, k, form):
    vectors = scattered(seed)
    labels, sums = spherical_kmeans(form(vectors), vectors[:k], rounds=100)
    assert sums == pytest.approx(group_sums(vectors, labels, k), abs=1e-4)
    assert labels.tolist() == (vectors @ unit_rows(sums).T).argmax(axis=1).tolist()


@given(st.integers(0, 99), forms)
def test_seeds_are_never_the_same_row_twice(seed, form):
    vectors = np.repeat(np.eye(3, dtype=np.float32), [50, 5, 1], axis=0)
    assert sorted(seed_centroids(form(vectors), 5, rng(seed)).argmax(axis=1)) == [0, 1, 2]


def test_more_starts_are_never_looser_and_sometimes_tighter():
    def cohesions(starts):
        return np.array(
            [cohesion(best_kmeans(scattered(s), 6, rng(), starts)[1]) for s in range(9)]
        )

    gains = cohesions(5) - cohesions(1)
    assert gains.min() >= 0 < gains.max()


def test_rows_outside_the_sample_get_their_labels_too():
    table, topics = planted(rows=500, noise=0)
    labels, _ = best_kmeans(unit_rows(matrix_of(table)), 4, rng())
    assert groups_by(labels) == groups_by(topics)
