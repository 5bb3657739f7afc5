"""Spherical k-means (Dhillon and Modha, 2001): cosine similarity and unit centroids."""

import numpy as np

from catalog.numerics.vectors import Vectors, dense, group_sums, sample_rows, unit_rows
from catalog.support.arrays import Floats, Ints

_SAMPLE_PER_CLUSTER = 200
_ZERO_DISTANCE = 1e-5
"""A smaller cosine distance is rounding noise."""


def best_kmeans(
    vectors: Vectors, k: int, rng: np.random.Generator, starts: int = 3, rounds: int = 30
) -> tuple[Ints, Floats]:
    """Run spherical k-means from several k-means++ seedings, and keep the most cohesive run.

    On a large matrix the runs use a sample, and only the best is continued on every row.

    Args:
        vectors: Rows × dimensions, sparse or dense, of unit length. Pass at least one row, and no
            row of zeros, which would be given a label like any other.
        k: The number of clusters. There are fewer if there are not `k` different rows.
        rng: The random state.
        starts: The number of runs.
        rounds: The most iterations in a run.

    Returns:
        Each row's cluster label, and the sum of each cluster's rows as clusters × dimensions.
    """
    sample = sample_rows(vectors, _SAMPLE_PER_CLUSTER * k, rng)
    runs = (spherical_kmeans(sample, seed_centroids(sample, k, rng), rounds) for _ in range(starts))
    labels, sums = max(runs, key=lambda run: cohesion(run[1]))
    if sample is vectors:
        return labels, sums
    return spherical_kmeans(vectors, unit_rows(sums), rounds)


def svd_width(k: int, per_cluster: int) -> int:
    """Choose how many SVD dimensions to cluster in.

    Args:
        k: The number of clusters.
        per_cluster: The dimensions wanted for each cluster.

    Returns:
        Their product, kept between 20 and 200. More dimensions only cost time.
    """
    return min(200, max(20, per_cluster * k))


def cohesion(sums: Floats) -> float:
    """Compute the objective that spherical k-means maximises.

    Args:
        sums: Clusters × dimensions: the sum of each cluster's unit rows.

    Returns:
        Σ |sum|, which is the total cosine of the rows to their centroids.
    """
    return float(np.linalg.norm(sums, axis=1).sum())


def seed_centroids(vectors: Vectors, k: int, rng: np.random.Generator) -> Floats:
    """Choose initial centroids by greedy k-means++ (Arthur and Vassilvitskii, 2007).

    Each is the best of a few candidate rows, drawn by their distance from the seeds so far.

    Args:
        vectors: Rows × dimensions, sparse or dense, of unit length.
        k: The number of seeds. Fewer come back if there are not `k` different rows.
        rng: The random state.

    Returns:
        Seeds × dimensions, dense.
    """
    seeds = [int(rng.integers(vectors.shape[0]))]
    distances = 1 - (vectors @ dense(vectors[seeds]).T)[:, 0]
    while len(seeds) < k:
        cumulative = np.where(distances > _ZERO_DISTANCE, distances, 0).cumsum(dtype=np.float64)
        if not cumulative[-1]:
            break
        candidates = cumulative.searchsorted(
            rng.random(2 + int(np.log(k))) * cumulative[-1], side="right"
        )
        to_candidates = 1 - (vectors @ dense(vectors[candidates]).T).T
        new_distances = np.minimum(distances, to_candidates, order="C")
        best = new_distances.sum(axis=1).argmin()
        seeds.append(int(candidates[best]))
        distances = new_distances[best]
    return dense(vectors[seeds])


def spherical_kmeans(vectors: Vectors, centroids: Floats, rounds: int = 30) -> tuple[Ints, Floats]:
    """Run spherical k-means from the given centroids, until no row changes cluster.

    Args:
        vectors: Rows × dimensions, sparse or dense. A row's length is its weight, usually 1.
        centroids: Clusters × dimensions, dense and of unit length. They are not changed.
        rounds: The most iterations.

    Returns:
        Each row's cluster label, and the sum of each cluster's rows as clusters × dimensions.
        A cluster may end up empty.
    """
    k = len(centroids)
    labels = np.full(vectors.shape[0], -1)
    sums = np.zeros_like(centroids)
    for _ in range(rounds):
        nearest = (vectors @ centroids.T).argmax(axis=1)
        moved = np.flatnonzero(nearest != labels)
        if not len(moved):
            break
        # Only the rows that moved change the sums, and after a few rounds they are few.
        moved_rows = vectors[moved]
        sums += group_sums(moved_rows, nearest[moved], k) - group_sums(moved_rows, labels[moved], k)
        labels = nearest
        centroids = unit_rows(sums)
    return labels, sums
