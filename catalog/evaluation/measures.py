"""Clustering measures: entropy, purity, NMI, adjusted Rand index, F-measure and mean similarity.

`classes` and `clusters` give each row's label, of any one type. n_ij is the number of rows of
class i in cluster j. The contingency table of all n_ij is sparse, since a column may have nearly
as many values as there are records.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from catalog.numerics.vectors import Matrix, indicator
from catalog.support.arrays import Array, Ints


def entropy(classes: ArrayLike, clusters: ArrayLike) -> float:
    """The size-weighted mean over clusters of -Σ_i p_ij log2 p_ij, where p_ij = n_ij / n_j."""
    table = _contingency(classes, clusters)
    sizes = table.sum(axis=0)
    return float(table.data @ np.log2(sizes[table.indices] / table.data) / sizes.sum())


def purity(classes: ArrayLike, clusters: ArrayLike) -> float:
    """The share of rows that are of their cluster's commonest class."""
    table = _contingency(classes, clusters)
    return float(table.max(axis=0).sum() / table.sum())


def nmi(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    table = _contingency(classes, clusters)
    entropies = _entropy_bits(table.sum(axis=0)) + _entropy_bits(table.sum(axis=1))
    mutual = max(0.0, entropies - _entropy_bits(table.data))
    return min(1.0, 2 * mutual / entropies) if entropies else 1.0


def adjusted_rand(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Agreement on pairs of rows, scaled so that random labels give 0 and equal ones 1."""
    table = _contingency(classes, clusters)
    in_class, in_cluster = _pair_count(table.sum(axis=1)), _pair_count(table.sum(axis=0))
    in_both, in_all = _pair_count(table.data), _pair_count(np.array([table.sum()]))
    if in_both == in_class == in_cluster:
        return 1.0
    expected = in_class * in_cluster / in_all
    return (in_both - expected) / ((in_class + in_cluster) / 2 - expected)


def f_measure(classes: ArrayLike, nodes: Iterable[Ints]) -> float:
    """The size-weighted mean over classes of the best F1 = 2 n_ij / (n_i + n_j) of any node.

    `nodes` has the rows of each node of a tree but its root, so they may nest and overlap.
    """
    codes = _codes(classes)
    sizes = np.bincount(codes)
    best = np.zeros(len(sizes))
    for rows in nodes:
        present, shared = np.unique(codes[rows], return_counts=True)
        best[present] = np.maximum(best[present], 2 * shared / (sizes[present] + len(rows)))
    return float(best @ sizes / len(codes))


def overall_similarity(vectors: Matrix, clusters: ArrayLike) -> float:
    """The size-weighted mean of the squared length of each cluster's mean unit vector.

    That length is the mean cosine between two of the cluster's rows, a row with itself included.
    """
    codes = _codes(clusters)
    membership = indicator(codes, int(codes.max()) + 1).astype(np.float64)
    sums = membership @ vectors
    return float((sums.multiply(sums).sum(axis=1) / membership.sum(axis=1)).sum() / membership.nnz)


def _contingency(classes: ArrayLike, clusters: ArrayLike) -> Matrix:
    """Classes × clusters: n_ij."""
    i, j = _codes(classes), _codes(clusters)
    return sparse.csr_array((np.ones(len(i), np.int64), (i, j)))


def _codes(labels: ArrayLike) -> Ints:
    return np.unique(np.asarray(labels), return_inverse=True)[1]


def _entropy_bits(sizes: Array) -> float:
    """The entropy of a division into groups of these sizes."""
    shares = sizes / sizes.sum()
    return float(-shares @ np.log2(shares))


def _pair_count(sizes: Array) -> int:
    return int(sizes @ (sizes - 1)) // 2
