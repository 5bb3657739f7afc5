"""The default algorithm, `hybrid`: k-means on an SVD, merged, then refined by a word mixture."""

from dataclasses import dataclass

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    clusters_of,
    crowding_weights,
    merged_kmeans,
    parameter,
    refine_by_words,
)

_DIMENSIONS_PER_CLUSTER = 6
_MIN_DIMENSIONS, _MAX_DIMENSIONS = 20, 300


@dataclass(frozen=True)
class Hybrid:
    """Finds subjects of uneven size by their related words, then settles each record by its own."""

    starts: int = parameter(2, "Runs of k-means; the tightest is kept.", low=1, high=50)
    rounds: int = parameter(8, "Rounds of settling records by their own words.", low=0, high=100)
    anchor: float = parameter(
        5.0, "How firmly a record stays with its related words while it settles.", low=0, high=100
    )

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if not len(corpus.filled):
            return []
        dimensions = min(max(_DIMENSIONS_PER_CLUSTER * k, _MIN_DIMENSIONS), _MAX_DIMENSIONS)
        vectors = corpus.reduced(dimensions, rough=True)
        weights = corpus.weights
        has_terms = np.diff(weights.indptr) > 0
        labels = merged_kmeans(vectors, crowding_weights(weights) * has_terms, k, rng, self.starts)
        return clusters_of(refine_by_words(weights, vectors, labels, self.anchor, self.rounds))
