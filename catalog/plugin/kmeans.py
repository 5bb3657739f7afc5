"""Spherical k-means (Dhillon and Modha, 2001): cosine similarity and unit centroids."""

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.plugin.vectors import Vectors, group_sums, unit_rows


def spherical_kmeans(vectors: Vectors, centroids: Floats, rounds: int = 30) -> tuple[Ints, Floats]:
    """Refine the centroids. Returns each unit row's label, and the sum of each cluster's rows."""
    k = len(centroids)
    labels = np.full(vectors.shape[0], -1)
    sums = np.zeros_like(centroids)
    for _ in range(rounds):
        nearest = (vectors @ centroids.T).argmax(axis=1)
        moved = np.flatnonzero(nearest != labels)
        if not len(moved):
            break
        # Only the rows that moved change the sums, and after a few rounds they are few.
        movers = vectors[moved]
        sums += group_sums(movers, nearest[moved], k) - group_sums(movers, labels[moved], k)
        labels = nearest
        centroids = unit_rows(sums)
    return labels, sums
