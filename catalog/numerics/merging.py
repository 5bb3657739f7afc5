"""Finds clusters of uneven size, by making too many and merging the most alike."""

from collections.abc import Iterator

import numpy as np

from catalog.numerics.kmeans import best_kmeans, spherical_kmeans
from catalog.numerics.vectors import Matrix, sample_rows, unit_rows
from catalog.support.arrays import Floats, Ints

_SAMPLE_PER_CLUSTER = 200
_MOST_FITTED = 100_000
_ROUNDS = 15
_CHANCE = 0.05
"""A cosine that unrelated clusters may have."""


def crowding_weights(tfidf: Matrix) -> Floats:
    """1 for most rows, and less for those that have more near neighbours than the median row.

    A long series or a stock form of words would otherwise win several clusters for itself.
    Crowding is x · Σx, as in the weighted NMF of Xu, Liu and Gong (2003).
    """
    crowding: Floats = tfidf @ tfidf.sum(axis=0)
    usual = max(float(np.median(crowding[crowding > 0]) if tfidf.nnz else 0), 1.0)
    return usual / np.maximum(crowding, usual)


def merged_kmeans(
    vectors: Floats, weights: Floats, k: int, rng: np.random.Generator, starts: int = 2
) -> Ints:
    """Labels for unit rows: weighted k-means into 2k clusters, which are then merged into k.

    A row that weighs nothing is left out, and has the label -1.
    """
    rows = drawn = np.flatnonzero(weights)
    if len(rows) > 2 * k * _SAMPLE_PER_CLUSTER:
        odds = weights[rows] / weights.sum(dtype=np.float64)
        drawn = rng.choice(rows, 2 * k * _SAMPLE_PER_CLUSTER, p=odds / odds.sum())
    _, sums = best_kmeans(vectors[drawn], 2 * k, rng, starts, _ROUNDS)
    fitted = sample_rows(rows, _MOST_FITTED, rng)
    weighted = vectors[fitted] * weights[fitted, None]
    labels, sums = spherical_kmeans(weighted, unit_rows(sums), _ROUNDS)
    if len(fitted) < len(rows):
        labels = (vectors @ unit_rows(sums).T).argmax(axis=1)[rows]
    used, labels = np.unique(labels, return_inverse=True)
    steps = mergings(sums[used], np.bincount(labels, weights[rows]))
    of_all = np.full(len(vectors), -1)
    of_all[rows] = next(groups for groups in steps if groups.max() < k)[labels]
    return of_all


def mergings(sums: Floats, sizes: Floats | Ints) -> Iterator[Ints]:
    """Each cluster's group, from every cluster alone to all in one, a merger at a time.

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
            -np.log((cosines.clip(0) + _CHANCE) / (1 + _CHANCE)) - cosines.clip(max=0) / _CHANCE
        )
        costs = distances * (np.outer(sizes, sizes) / np.add.outer(sizes, sizes)) ** 0.75
        np.fill_diagonal(costs, np.inf)
        kept, gone = sorted(divmod(int(costs.argmin()), len(costs)))
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        sizes[kept] += sizes[gone]
        products, sizes = np.delete(np.delete(products, gone, 0), gone, 1), np.delete(sizes, gone)
        groups = np.where(groups == gone, kept, groups - (groups > gone))
        yield groups
