"""The `nmf` algorithm: clustering by non-negative matrix factorisation (Xu, Liu and Gong, 2003).

X ≈ loadingsᵀ · topics, where `loadings` is topics × rows and `topics` is topics × terms.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    Floats,
    Matrix,
    best_kmeans,
    group_sums,
    indicator,
    overlapping_clusters,
    parameter,
    scaled_rows,
    svd_width,
    truncated_svd,
    unit_rows,
)

Update = Callable[[Floats, Floats, Floats], None]
"""Improves a factor in place, given the other's Gram matrix and the other's product with X."""

_EPSILON = 1e-12


@dataclass(frozen=True)
class NMF:
    """Explains each record as a sum of topics, and files it under the one that weighs most."""

    weighted: bool = parameter(False, "Damp large, dense topics. Some topics may then be tiny.")
    overlap: float = parameter(
        0.0,
        "A record also joins topics whose weight is within this share of its best.",
        low=0,
        high=0.9,
    )
    solver: Literal["hals", "multiplicative"] = parameter(
        "hals", "Exact updates a topic at a time, or the paper's slower rule."
    )
    start: Literal["kmeans", "svd", "random"] = parameter("kmeans", "Where the factors begin.")
    rounds: int = parameter(200, "The most rounds.", low=1, high=10_000)
    tolerance: float = parameter(
        0.001, "Stop when a round improves the fit by less than this share.", low=0, high=1
    )

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if not len(corpus.filled):
            return []
        matrix = corpus.weights[corpus.filled]
        if self.weighted:
            matrix = ncut_weighted(matrix)
        loadings, topics = self._start(corpus, matrix, k, rng)
        factorise(matrix, loadings, topics, SOLVERS[self.solver], self.rounds, self.tolerance)

        # Weights can be compared only between topics of the same length.
        weights = loadings.T * np.linalg.norm(topics, axis=1)
        members = weights > (1 - self.overlap) * weights.max(axis=1, keepdims=True)
        members[np.arange(len(weights)), weights.argmax(axis=1)] = weights.any(axis=1)
        return overlapping_clusters(corpus.filled, members, weights)

    def _start(
        self, corpus: Corpus, matrix: Matrix, k: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        if self.start == "random":
            rows, terms = matrix.shape
            return rng.random((k, rows), np.float32), unit_rows(rng.random((k, terms), np.float32))
        if self.start == "svd":
            return svd_start(matrix, k, rng)
        reduced = corpus.vectors(svd_width(k, per_cluster=2), rough=True)[corpus.filled]
        labels, sums = best_kmeans(reduced, k, rng)
        topics = unit_rows(group_sums(matrix, labels, len(sums)))
        return indicator(labels, len(sums)).toarray() * (matrix @ topics.T).T, topics


def ncut_weighted(matrix: Matrix) -> Matrix:
    """The normalised-cut weighting: row i over √(xᵢ · Σⱼ xⱼ)."""
    return scaled_rows(matrix, 1 / np.sqrt(matrix @ matrix.sum(axis=0)))


def svd_start(matrix: Matrix, k: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """NNDSVD (Boutsidis and Gallopoulos, 2008): each singular pair's positive or negative part.

    The part with the greater norm is kept. Returns the loadings and the topics.
    """
    _, right = truncated_svd(matrix, k, rng)
    left = matrix @ right

    def mass(sign: int) -> Floats:
        lengths = [np.linalg.norm(np.maximum(sign * side, 0), axis=0) for side in (left, right)]
        return np.asarray(lengths[0] * lengths[1])

    signs = np.where(mass(1) >= mass(-1), 1, -1).astype(np.float32)
    return np.maximum(left * signs, 0).T.copy(), np.maximum(right * signs, 0).T.copy()


def factorise(
    matrix: Matrix, loadings: Floats, topics: Floats, update: Update, rounds: int, tolerance: float
) -> None:
    """Update the two factors in turn, in place. The fit is |X|² - |X - loadingsᵀ · topics|²."""
    fit = -np.inf
    for _ in range(rounds):
        update(topics, loadings @ loadings.T, (matrix.T @ loadings.T).T)
        gram, product = topics @ topics.T, (matrix @ topics.T).T
        update(loadings, gram, product)
        before, fit = fit, 2 * np.sum(loadings * product) - np.sum(loadings @ loadings.T * gram)
        if fit - before <= tolerance * abs(fit):
            break


def hals(factor: Floats, gram: Floats, product: Floats) -> None:
    """Hierarchical alternating least squares (Cichocki and Phan, 2009): a topic at a time."""
    for topic, row in enumerate(factor):
        step = (product[topic] - gram[topic] @ factor) / max(gram[topic, topic], _EPSILON)
        np.maximum(row + step, 0, out=row)


def multiplicative(factor: Floats, gram: Floats, product: Floats) -> None:
    """Lee and Seung's rule. It cannot move a zero, so zeros are first raised a little."""
    np.maximum(factor, 1e-4 * factor.mean(), out=factor)
    factor *= product / np.maximum(gram @ factor, _EPSILON)


SOLVERS: dict[str, Update] = {"hals": hals, "multiplicative": multiplicative}
