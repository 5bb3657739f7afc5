"""The `bisecting` algorithm: repeated 2-means splits, refined together by k-means.

See Steinbach, Karypis and Kumar (2000), and Ning (2005), section 5.1.3.2.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    Floats,
    Ints,
    Mask,
    Vectors,
    clusters_of,
    cohesion,
    dense,
    group_sums,
    parameter,
    sample_rows,
    spherical_kmeans,
    svd_width,
    unit_rows,
)

_SAMPLE = 1000
"""The most rows that a split is fitted on. The others go to the nearer side."""
_ROUNDS = 10
_ROUNDING_NOISE = 1e-5


@dataclass(eq=False)
class _Branch:
    rows: Ints
    halves: list["_Branch"] = field(default_factory=list)

    def as_cluster(self, row_numbers: Ints) -> Cluster:
        return Cluster(row_numbers[self.rows], [h.as_cluster(row_numbers) for h in self.halves])


@dataclass(frozen=True)
class Bisecting:
    """Splits the largest cluster in two until there are enough, then refines them together."""

    method: Literal["mirror", "pddp"] = parameter(
        "mirror",
        "Split by 2-means from a random record and its mirror image, "
        "or across the principal direction.",
    )
    trials: int = parameter(3, "Mirror splits tried; the tightest is kept.", low=1, high=50)
    refine: int = parameter(
        5,
        "Rounds of k-means over the leaves. 0 keeps the tree of splits instead.",
        low=0,
        high=1000,
    )

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if not len(corpus.filled):
            return []
        vectors = corpus.vectors(svd_width(k, per_cluster=1), rough=True)[corpus.filled]
        root, leaves = self._grow(vectors, k, rng)
        if not self.refine:
            return [branch.as_cluster(corpus.filled) for branch in root.halves or [root]]
        labels: Ints = np.empty(len(root.rows), np.intp)
        for label, leaf in enumerate(leaves):
            labels[leaf.rows] = label
        centroids = unit_rows(group_sums(vectors, labels, len(leaves)))
        labels, _ = spherical_kmeans(vectors, centroids, self.refine)
        return clusters_of(corpus.labels_of_all(labels))

    def _grow(
        self, vectors: Vectors, k: int, rng: np.random.Generator
    ) -> tuple[_Branch, list[_Branch]]:
        """The tree of splits, and its leaves: `k`, unless the rows are too similar to split."""
        root = _Branch(np.arange(vectors.shape[0]))
        splittable, unsplittable = [root], list[_Branch]()
        while splittable and len(splittable) + len(unsplittable) < k:
            largest = max(splittable, key=lambda branch: len(branch.rows))
            splittable.remove(largest)
            side = self._bisect(vectors[largest.rows], rng)
            if side.all() or not side.any():
                unsplittable.append(largest)
            else:
                largest.halves = [_Branch(largest.rows[side]), _Branch(largest.rows[~side])]
                splittable += largest.halves
        return root, splittable + unsplittable

    def _bisect(self, vectors: Vectors, rng: np.random.Generator) -> Mask:
        """Which rows lie on one side of the dividing plane."""
        sample = sample_rows(vectors, _SAMPLE, rng)
        mean = np.asarray(sample.mean(axis=0))
        if self.method == "pddp":
            normal = principal_direction(sample, mean, rng)
            projections = vectors @ normal - mean @ normal
        else:
            seeds = dense(sample[rng.integers(sample.shape[0], size=self.trials)])
            projections = vectors @ best_mirror_split(sample, mean, seeds)
        return np.asarray(projections > _ROUNDING_NOISE)


def best_mirror_split(vectors: Vectors, mean: Floats, seeds: Floats) -> Floats:
    """2-means from each seed x and its image 2·mean - x. Returns the best split's normal.

    The best has the greatest cohesion. Assigning a row to one of two centroids needs only their
    difference, so all trials run in one matrix product.
    """
    total = mean * vectors.shape[0]
    left, right = seeds, 2 * mean - seeds
    sides = None
    for _ in range(_ROUNDS):
        normals = unit_rows(left) - unit_rows(right)
        before, sides = sides, vectors @ normals.T > 0
        if before is not None and np.array_equal(before, sides):
            break
        left = sides.T.astype(np.float32) @ vectors
        right = total - left
    best = np.argmax([cohesion(halves) for halves in np.stack([left, right], axis=1)])
    return np.asarray(normals[best])


def principal_direction(vectors: Vectors, mean: Floats, rng: np.random.Generator) -> Floats:
    """The first principal component (Boley, 1998), by power iteration.

    The mean is subtracted from the products and not from the rows, so sparse rows stay sparse.
    """
    direction: Floats = rng.standard_normal(len(mean), np.float32)
    for _ in range(3 * _ROUNDS):
        projections = vectors @ direction - mean @ direction
        direction = projections @ vectors - projections.sum() * mean
        direction /= np.linalg.norm(direction) or 1
    return direction
