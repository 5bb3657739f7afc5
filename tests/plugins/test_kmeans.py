"""Tests that the `kmeans` algorithm makes k clusters, and matches scikit-learn when Euclidean."""

import numpy as np
import pytest
from sklearn.cluster import KMeans as Oracle

from catalog.plugin import group_sums
from catalog_plugins.kmeans import KMeans, euclidean_kmeans
from matrices import corpus_of, matrix_of, rng


@pytest.mark.parametrize("form", [np.asarray, matrix_of])
def test_the_euclidean_form_is_lloyds_algorithm(form):
    points = rng().random((200, 3), np.float32)
    partition = np.arange(200) % 4
    means = group_sums(points, partition, 4) / 50
    expected = Oracle(4, init=means, tol=0).fit(points)

    labels, explained = euclidean_kmeans(form(points), partition, 300)
    assert labels.tolist() == expected.labels_.tolist()
    assert (points**2).sum() - explained == pytest.approx(expected.inertia_, rel=1e-3)


@pytest.mark.parametrize("form", ["spherical", "euclidean"])
def test_k_is_met_on_rows_without_topics(form):
    assert len(KMeans(form).split(corpus_of(rng().poisson(0.3, (200, 40))), 9, rng())) == 9
