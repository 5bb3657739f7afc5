"""Finds clusters of uneven size: k-means makes twice too many, and the most similar are merged."""

from collections.abc import Iterator

import numpy as np

from catalog.numerics.kmeans import best_kmeans, spherical_kmeans
from catalog.numerics.vectors import Matrix, sample_rows, unit_rows
from catalog.support.arrays import Floats, Ints

_SAMPLE_PER_CLUSTER = 200
_MAX_FITTED_ROWS = 100_000
_ROUNDS = 15
_UNRELATED_COSINE = 0.05
"""A cosine that unrelated clusters may have."""


def crowding_weights(tfidf: Matrix) -> Floats:
    """Weigh down the rows that have more near neighbours than the median row.

    A long series or a stock form of words would otherwise win several clusters for itself.
    A row's crowding is x · Σx, as in the weighted NMF of Xu, Liu and Gong (2003).

    Args:
        tfidf: Rows × terms, in rows of unit length.

    Returns:
        One weight for each row: the median crowding over the row's own, and at most 1.
    """
    crowding: Floats = tfidf @ tfidf.sum(axis=0)
    median = max(float(np.median(crowding[crowding > 0]) if tfidf.nnz else 0), 1.0)
    return median / np.maximum(crowding, median)


def merged_kmeans(
    vectors: Floats, weights: Floats, k: int, rng: np.random.Generator, starts: int = 2
) -> Ints:
    """Cluster by weighted spherical k-means into 2k clusters, and merge those into k.

    Args:
        vectors: Rows × dimensions, dense and of unit length.
        weights: One for each row, such as `crowding_weights`. At least one must be above 0.
        k: The most clusters to return.
        rng: The random state.
        starts: The number of k-means runs, of which the most cohesive is kept.

    Returns:
        Each row's cluster label, or -1 for a row of weight 0.
    """
    rows = drawn = np.flatnonzero(weights)
    if len(rows) > 2 * k * _SAMPLE_PER_CLUSTER:
        probabilities = weights[rows] / weights.sum(dtype=np.float64)
        drawn = rng.choice(rows, 2 * k * _SAMPLE_PER_CLUSTER, p=probabilities / probabilities.sum())
    _, sums = best_kmeans(vectors[drawn], 2 * k, rng, starts, _ROUNDS)
    fitted = sample_rows(rows, _MAX_FITTED_ROWS, rng)
    weighted = vectors[fitted] * weights[fitted, None]
    labels, sums = spherical_kmeans(weighted, unit_rows(sums), _ROUNDS)
    if len(fitted) < len(rows):
        labels = (vectors @ unit_rows(sums).T).argmax(axis=1)[rows]
    used, labels = np.unique(labels, return_inverse=True)
    steps = merge_steps(sums[used], np.bincount(labels, weights[rows]))
    merged_labels = np.full(len(vectors), -1)
    merged_labels[rows] = next(groups for groups in steps if groups.max() < k)[labels]
    return merged_labels


def merge_steps(sums: Floats, sizes: Floats | Ints) -> Iterator[Ints]:
    """Merge clusters a pair at a time, until one is left.

    `sums` is clusters × dimensions, the sum of each cluster's rows. Yields each cluster's group:
    once at the start, and again after each merge.

    The pair merged has the least -log(cosine) × (ab / (a + b))^0.75, for sizes a and b. The
    logarithm keeps unrelated subjects apart however small they are. Ward's rule, with a power
    of 1, evens out the sizes, and with no size term outliers would outlast subjects.
    """
    products, sizes = (sums @ sums.T).astype(np.float64), sizes.astype(np.float64)
    groups = np.arange(len(sums))
    yield groups
    while len(sizes) > 1:
        lengths = np.sqrt(products.diagonal().clip(1e-12))
        cosines = products / np.outer(lengths, lengths)
        distances = (
            -np.log((cosines.clip(0) + _UNRELATED_COSINE) / (1 + _UNRELATED_COSINE))
            - cosines.clip(max=0) / _UNRELATED_COSINE
        )
        costs = distances * (np.outer(sizes, sizes) / np.add.outer(sizes, sizes)) ** 0.75
        np.fill_diagonal(costs, np.inf)
        kept, absorbed = sorted(divmod(int(costs.argmin()), len(costs)))
        products[kept] += products[absorbed]
        products[:, kept] += products[:, absorbed]
        sizes[kept] += sizes[absorbed]
        products, sizes = (
            np.delete(np.delete(products, absorbed, 0), absorbed, 1),
            np.delete(sizes, absorbed),
        )
        groups = np.where(groups == absorbed, kept, groups - (groups > absorbed))
        yield groups
