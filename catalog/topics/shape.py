"""How large a leaf may be, and into how many topics a group is split.

Size sets a range that is pleasant to browse, and the data choose within it.
"""

import math

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.plugin.corpus import Corpus
from catalog.plugin.kmeans import best_kmeans
from catalog.plugin.merging import mergings
from catalog.plugin.vectors import (
    Matrix,
    group_sums,
    indicator,
    sample_rows,
    truncated_svd,
    unit_rows,
)

MAX_TOP_TOPICS = 500
SMALLEST_SUBTOPIC = 3

_MOST_TOP_TOPICS = 24
_MOST_CHILDREN = 14
_SAMPLE_PER_TOPIC = 150
_AS_GOOD = 0.99


def leaf_limit(records: int) -> int:
    """The most records that stay together unsplit: a page or two, and more in a vast catalog."""
    return int(min(150, max(40, math.sqrt(records) / 3)))


def top_range(records: int) -> range:
    """From 2 to 6 topics for 36 records, 4 to 18 for 300, and 16 to 24 from 30,000."""
    most = min(_MOST_TOP_TOPICS, max(1, round(math.sqrt(records))))
    return range(min(most, 16, max(2, round(records**0.3 / 1.4))), most + 1)


def subtopic_range(records: int, limit: int) -> range:
    """Around the number that brings the group down to leaves in the fewest, most even levels."""
    leaves = max(2.0, records / (limit / 2))
    even = leaves ** (1 / math.ceil(math.log(leaves, _MOST_CHILDREN - 2)))
    return range(max(2, round(even * 0.7)), min(_MOST_CHILDREN, math.ceil(even * 1.5)) + 1)


def best_count(corpus: Corpus, allowed: range, rng: np.random.Generator) -> int:
    """The number of topics that gives a sample the best silhouette.

    A quick k-means makes too many clusters, and each step of merging them is scored.
    The choice is the core's, so that it is the same for every algorithm.
    """
    if len(allowed) == 1:
        return allowed[0]
    most = allowed[-1]
    tfidf = sample_rows(corpus.tfidf, _SAMPLE_PER_TOPIC * most, rng)
    vectors = unit_rows(tfidf @ truncated_svd(tfidf, 3 * most, rng, rounds=1)[1])
    rows = np.flatnonzero(vectors.any(axis=1))
    if len(rows) < 2:
        return allowed[0]
    labels, sums = best_kmeans(vectors[rows], 2 * most, rng, starts=1, rounds=10)
    used, labels = np.unique(labels, return_inverse=True)
    sizes = np.bincount(labels)
    similarities = _total_similarities(tfidf[rows], labels)
    scores = {
        int(groups.max()) + 1: _silhouette(similarities, sizes, labels, groups)
        for groups in mergings(sums[used], sizes)
        if groups.max() + 1 in allowed
    }
    best = max(scores.values(), default=0)
    return min(
        (k for k, s in scores.items() if s >= min(best, _AS_GOOD * best)), default=allowed[0]
    )


def _total_similarities(tfidf: Matrix, labels: Ints) -> Floats:
    """Clusters × rows: the sum of the row's cosines to the cluster's other rows."""
    totals: Floats = (tfidf @ group_sums(tfidf, labels, int(labels.max()) + 1).T).T
    totals[labels, np.arange(len(labels))] -= 1
    return totals


def _silhouette(similarities: Floats, sizes: Ints, labels: Ints, groups: Ints) -> float:
    """The mean of (a - b) / max(a, b), with mean cosines to the row's own group and the next.

    This is Rousseeuw's measure with similarities for distances, which in text are all near 1.
    """
    members = indicator(groups, int(groups.max()) + 1)
    own = groups[labels], np.arange(len(labels))
    others = np.repeat((members @ sizes)[:, None], len(labels), axis=1)
    others[own] -= 1
    means = members @ similarities / others.clip(1)
    inside = means[own]
    means[own] = 0
    outside = means.max(axis=0)
    return float(np.mean((inside - outside) / np.maximum(inside, outside).clip(1e-4)))
