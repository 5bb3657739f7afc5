"""The `kmeans` algorithm on SVD vectors: the core's spherical form, or a Euclidean Lloyd loop."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    Ints,
    Vectors,
    best_kmeans,
    clusters_of,
    group_sums,
    parameter,
    svd_width,
)


@dataclass(frozen=True)
class KMeans:
    """Moves each record to the nearest centre, and each centre to its records, until none moves."""

    form: Literal["spherical", "euclidean"] = parameter(
        "spherical", "Cosines from k-means++ seeds, or distances from a random partition."
    )
    starts: int = parameter(5, "Runs from different starts; the tightest is kept.", low=1, high=100)
    rounds: int = parameter(30, "The most rounds in a run.", low=1, high=1000)

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if not len(corpus.filled):
            return []
        vectors = corpus.vectors(svd_width(k, per_cluster=3), rough=True)[corpus.filled]
        if self.form == "spherical":
            labels, _ = best_kmeans(vectors, k, rng, self.starts, self.rounds)
        else:
            partitions = (rng.permutation(len(corpus.filled)) % k for _ in range(self.starts))
            runs = (euclidean_kmeans(vectors, start, self.rounds) for start in partitions)
            labels, _ = max(runs, key=lambda run: run[1])
        return clusters_of(corpus.labels_of_all(labels))


def euclidean_kmeans(vectors: Vectors, labels: Ints, rounds: int) -> tuple[Ints, float]:
    """Lloyd's algorithm from a partition. Returns the labels, and Σ|x|² - Σ|x - its mean|²."""
    for _ in range(rounds):
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        means = group_sums(vectors, labels, len(sizes)) / sizes[:, None].astype(np.float32)
        # |x - m|² = |x|² - (2 x·m - |m|²), and |x|² is the same for every mean.
        scores = 2 * (vectors @ means.T) - (means**2).sum(axis=1)
        before, labels = labels, scores.argmax(axis=1)
        if np.array_equal(before, labels):
            break
    return labels, float(scores.max(axis=1).sum())
