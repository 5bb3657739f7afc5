"""The default: k-means in a reduced space finds the subjects, and a word mixture settles them."""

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
_FEWEST, _MOST = 20, 300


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
        vectors = corpus.reduced(min(max(_DIMENSIONS_PER_CLUSTER * k, _FEWEST), _MOST), rough=True)
        words = corpus.weights
        has_terms = np.diff(words.indptr) > 0
        rough = merged_kmeans(vectors, crowding_weights(words) * has_terms, k, rng, self.starts)
        return clusters_of(refine_by_words(words, vectors, rough, self.anchor, self.rounds))
