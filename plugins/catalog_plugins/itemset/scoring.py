"""FIHC's score: how well a document, or a subtree taken as one document, fits a cluster."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catalog.plugin import Floats, Ints, Matrix, presence

_TIE = 1 - 1e-6
"""A score this near the best differs from it only by rounding."""


@dataclass(frozen=True, eq=False)
class Scorer:
    """Score = Σ n(x) · cluster support(x) - Σ n(x') · global support(x').

    x are the document's items that are frequent in the cluster, x' its other items.
    """

    weights: Matrix
    """Documents × items: n."""
    cluster_support: float
    """The share of a cluster that must contain an item for it to be frequent there."""

    @cached_property
    def incidence(self) -> Matrix:
        return presence(self.weights)

    @cached_property
    def global_support(self) -> Floats:
        return np.asarray(self.incidence.sum(axis=0) / self.incidence.shape[0], np.float32)

    def values(self, doc_freq: Floats, sizes: Floats) -> Floats:
        """Clusters × items: what a unit of an item's weight adds to the score."""
        support = doc_freq / np.maximum(sizes, 1)[..., None]
        return np.where(support >= self.cluster_support, support, -self.global_support)

    def best_clusters(self, members: Matrix) -> Ints:
        """Each document's best cluster among those it is in, or -1. Ties go to the later cluster.

        `members` is clusters × documents.
        """
        values = self.values((members @ self.incidence).toarray(), members.sum(axis=1))
        # Adding the same Σ n · global support to all of a document's scores keeps them sparse.
        gains = Matrix(values + self.global_support)
        scores = Matrix((self.weights @ gains.T) * members.T)
        scores.sort_indices()
        return _last_highest(scores)


def _last_highest(scores: Matrix) -> Ints:
    """For each row, the last column with its highest score, or -1 if the row is empty."""
    sizes = np.diff(scores.indptr)
    starts = scores.indptr[:-1][sizes > 0]
    highest = np.repeat(np.maximum.reduceat(scores.data, starts), sizes[sizes > 0])
    winners = np.where(scores.data >= highest * _TIE, scores.indices, -1)
    best = np.full(len(sizes), -1)
    best[sizes > 0] = np.maximum.reduceat(winners, starts)
    return best


def mutual_similarity(one_way: Floats, other_way: Floats) -> Floats:
    """The geometric mean of two similarities, negative if either is."""
    mean = np.sqrt(np.abs(one_way * other_way))
    return np.where((one_way < 0) | (other_way < 0), -mean, mean)
