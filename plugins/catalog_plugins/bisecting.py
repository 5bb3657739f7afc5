"""Bisecting k-means (Steinbach, Karypis and Kumar, 2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catalog.plugin import (
    Cluster,
    Corpus,
    clusters_of,
    group_sums,
    parameter,
    spherical_kmeans,
    unit_rows,
)


@dataclass(frozen=True)
class Bisecting:
    """Splits the largest cluster in two until there are enough, then refines them together."""

    trials: int = parameter(3, "Splits tried each time; the tightest is kept.", low=1, high=50)

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        vectors = corpus.reduced(max(20, 3 * k))
        labels = np.where(vectors.any(axis=1), 0, -1)
        whole: set[int] = set()
        while (count := labels.max() + 1) < k and len(whole) < count:
            sizes = np.bincount(labels[labels >= 0])
            largest = max(set(range(count)) - whole, key=sizes.__getitem__)
            rows = np.flatnonzero(labels == largest)
            side = self._bisect(vectors[rows], rng)
            if side.all() or not side.any():
                whole.add(largest)
            else:
                labels[rows[side]] = count
        placed = labels >= 0
        if placed.any():
            centroids = unit_rows(group_sums(vectors, labels, count))
            labels[placed], _ = spherical_kmeans(vectors[placed], centroids)
        return clusters_of(labels)

    def _bisect(self, vectors: NDArray[np.floating], rng: np.random.Generator) -> NDArray[np.bool_]:
        """Each trial starts from a random row and its mirror image through the centroid."""
        centroid = vectors.mean(axis=0)
        seeds = vectors[rng.integers(len(vectors), size=self.trials)]
        starts = (unit_rows(np.array([seed, 2 * centroid - seed])) for seed in seeds)
        trials = [spherical_kmeans(vectors, start, rounds=10) for start in starts]
        labels, _ = max(trials, key=lambda trial: np.linalg.norm(trial[1], axis=1).sum())
        return labels.astype(bool)
