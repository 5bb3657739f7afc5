"""Spherical k-means (Dhillon and Modha, 2001): cosine similarity and unit centroids."""

import numpy as np

from catalog.numerics.vectors import Vectors, dense, group_sums, sample_rows, unit_rows
from catalog.support.arrays import Floats, Ints

_SAMPLE_PER_CLUSTER = 200
_SAME = 1e-5
"""A smaller cosine distance is rounding noise."""


def best_kmeans(
    vectors: Vectors, k: int, rng: np.random.Generator, starts: int = 3, rounds: int = 30
) -> tuple[Ints, Floats]:
    """The tightest of several runs from k-means++ seeds. Returns as `spherical_kmeans` does.

    The runs compete on a sample of a large matrix, and only the winner sees every row.
    Pass no row of zeros, since it would be given a label like any other.
    """
    sample = sample_rows(vectors, _SAMPLE_PER_CLUSTER * k, rng)
    runs = (spherical_kmeans(sample, seed_centroids(sample, k, rng), rounds) for _ in range(starts))
    labels, sums = max(runs, key=lambda run: cohesion(run[1]))
    if sample is vectors:
        return labels, sums
    return spherical_kmeans(vectors, unit_rows(sums), rounds)


def svd_width(k: int, per_cluster: int) -> int:
    """Dimensions enough to find `k` clusters in. Beyond a few hundred they only cost time."""
    return min(200, max(20, per_cluster * k))


def cohesion(sums: Floats) -> float:
    """What k-means makes great: the total cosine of unit rows to their centroids, Σ |sum|."""
    return float(np.linalg.norm(sums, axis=1).sum())


def seed_centroids(vectors: Vectors, k: int, rng: np.random.Generator) -> Floats:
    """`k` of the unit rows, spread out by greedy k-means++ (Arthur and Vassilvitskii, 2007).

    Each is the best of a few candidates, drawn by their distance from the seeds so far.
    Fewer come back if there are not `k` different rows.
    """
    seeds = [int(rng.integers(vectors.shape[0]))]
    distances = 1 - (vectors @ dense(vectors[seeds]).T)[:, 0]
    while len(seeds) < k:
        odds = np.where(distances > _SAME, distances, 0).cumsum(dtype=np.float64)
        if not odds[-1]:
            break
        candidates = odds.searchsorted(rng.random(2 + int(np.log(k))) * odds[-1], side="right")
        to_candidates = 1 - (vectors @ dense(vectors[candidates]).T).T
        outcomes = np.minimum(distances, to_candidates, order="C")
        best = outcomes.sum(axis=1).argmin()
        seeds.append(int(candidates[best]))
        distances = outcomes[best]
    return dense(vectors[seeds])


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
