"""Bisecting k-means (Steinbach, Karypis and Kumar, 2000; Ning, 2005, section 5.1.3.2)."""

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
"""The rows on which a split is worked out. The rest take the side that they are nearer."""
_ROUNDS = 10
_NOISE = 1e-5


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
        vectors = corpus.vectors(svd_width(k, 1), rough=True)[corpus.filled]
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
        """The tree of splits, and its leaves: `k`, unless rows are too much alike to part."""
        root = _Branch(np.arange(vectors.shape[0]))
        waiting, whole = [root], list[_Branch]()
        while waiting and len(waiting) + len(whole) < k:
            largest = max(waiting, key=lambda branch: len(branch.rows))
            waiting.remove(largest)
            side = self._bisect(vectors[largest.rows], rng)
            if side.all() or not side.any():
                whole.append(largest)
            else:
                largest.halves = [_Branch(largest.rows[side]), _Branch(largest.rows[~side])]
                waiting += largest.halves
        return root, waiting + whole

    def _bisect(self, vectors: Vectors, rng: np.random.Generator) -> Mask:
        """Which rows lie on one side of the dividing plane."""
        sample = sample_rows(vectors, _SAMPLE, rng)
        mean = np.asarray(sample.mean(axis=0))
        if self.method == "pddp":
            normal = principal_direction(sample, mean, rng)
            heights = vectors @ normal - mean @ normal
        else:
            seeds = dense(sample[rng.integers(sample.shape[0], size=self.trials)])
            heights = vectors @ best_mirror_split(sample, mean, seeds)
        return np.asarray(heights > _NOISE)


def best_mirror_split(vectors: Vectors, mean: Floats, seeds: Floats) -> Floats:
    """2-means from each seed x and its image 2·mean - x. Returns the tightest split's normal.

    Two centroids need only their difference to sort rows, so all trials run side by side.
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
    """The unit direction of most spread (Boley, 1998), by powers that leave the rows uncentred."""
    direction: Floats = rng.standard_normal(len(mean), np.float32)
    for _ in range(3 * _ROUNDS):
        heights = vectors @ direction - mean @ direction
        direction = heights @ vectors - heights.sum() * mean
        direction /= np.linalg.norm(direction) or 1
    return direction
