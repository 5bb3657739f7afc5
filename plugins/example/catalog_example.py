"""An example plugin, agglomerative clustering on SciPy. Copy this folder to start your own."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from catalog.plugin import Cluster, Corpus, clusters_of, parameter

MAX_RECORDS = 10_000
"""SciPy keeps two copies of the distance between every pair of rows: 800 MB at this size."""


@dataclass(frozen=True)
class Agglomerative:
    """Merges the two groups of highest average similarity until k remain. Up to 10,000 records."""

    detail: int = parameter(
        2, "SVD dimensions for each cluster. More gives more uneven sizes.", low=1, high=20
    )

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if len(corpus) > MAX_RECORDS:
            raise ValueError(f"it takes up to {MAX_RECORDS:,} records, not {len(corpus):,}")
        vectors = corpus.reduced(self.detail * k)
        # A row without terms has no cosine. Left out, it goes to "Unsorted".
        rows = np.flatnonzero(vectors.any(axis=1))
        if len(rows) < 2:
            return [Cluster(rows)]
        merges = linkage(vectors[rows], method="average", metric="cosine")
        labels = np.full(len(corpus), -1)
        labels[rows] = fcluster(merges, k, criterion="maxclust")
        return clusters_of(labels)
