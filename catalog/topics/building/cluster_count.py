"""Chooses how large a leaf may be, and into how many topics a group of records is split.

Size sets a range that is pleasant to browse, and the data choose within it.
"""

import math
from dataclasses import dataclass

import numpy as np

from catalog.numerics.kmeans import best_kmeans
from catalog.numerics.merging import merge_steps
from catalog.numerics.vectors import group_sums, sample_rows, truncated_svd, unit_rows
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Floats

MAX_TOP_TOPICS = 500
SMALLEST_SUBTOPIC = 3

_MOST_TOP_TOPICS = 24
_MOST_CHILDREN = 14
_LARGE = 20_000
_SAMPLE_PER_TOPIC = 150


@dataclass(frozen=True)
class CountRange:
    """The numbers of clusters that `best_count` may choose from."""

    fewest: int
    most: int
    power: float = 0.7
    """The exponent of size in `validity`. A higher one favours fewer, broader topics."""


def leaf_limit(records: int) -> int:
    """The most records that stay together unsplit: a page or two, and more in a vast catalog."""
    return int(min(150, max(40, math.sqrt(records) / 3)))


def top_range(records: int) -> CountRange:
    """From 2 to 6 top topics for 36 records, 4 to 17 for 300, and 12 to 24 from 12,000.

    A large collection leans to more: too few would leave one topic as a catch-all.
    """
    most = min(_MOST_TOP_TOPICS, max(1, round(math.sqrt(records))))
    fewest = min(most, 12, max(2, round(records**0.3 / 1.4)))
    return CountRange(fewest, most, 0.7 if records < _LARGE else 0.55)


def subtopic_range(records: int, limit: int) -> CountRange:
    """A range around the count that reaches leaf size in the fewest, most even levels."""
    leaves = max(2.0, records / (limit / 2))
    even = leaves ** (1 / math.ceil(math.log(leaves, _MOST_CHILDREN - 2)))
    return CountRange(max(2, round(even * 0.7)), min(_MOST_CHILDREN, math.ceil(even * 1.5)), 0.85)


def best_count(corpus: Corpus, allowed: CountRange, rng: np.random.Generator) -> int:
    """The allowed number of topics at which a sample has the greatest `validity`.

    A quick k-means makes too many clusters, and each step of merging them is scored.
    The choice is the core's, so that it is the same for every algorithm.
    """
    fewest, most = allowed.fewest, allowed.most
    if fewest == most:
        return most
    tfidf = sample_rows(corpus.tfidf, _SAMPLE_PER_TOPIC * most, rng)
    vectors = unit_rows(tfidf @ truncated_svd(tfidf, 2 * most, rng, rounds=2)[1])
    rows = np.flatnonzero(vectors.any(axis=1))
    if len(rows) < 2:
        return fewest
    labels, sums = best_kmeans(vectors[rows], 2 * most, rng, starts=1, rounds=10)
    used, labels = np.unique(labels, return_inverse=True)
    sizes = np.bincount(labels)
    term_sums = group_sums(tfidf[rows], labels, len(used))
    products = term_sums @ term_sums.T
    scores = {}
    for groups in merge_steps(sums[used], sizes):
        if fewest <= (count := int(groups.max()) + 1) <= most:
            members = np.eye(count)[groups]
            scores[count] = validity(members.T @ products @ members, sizes @ members, allowed.power)
    return max(sorted(scores), key=scores.__getitem__, default=fewest)


def validity(products: Floats, sizes: Floats, power: float) -> float:
    """Σ n (n - 1)^power (a - e), given the dot products of the clusters' summed unit rows.

    For a cluster of n rows, a is their mean cosine to each other and e that to all rows.
    With a power of 1 this is Newman's modularity of the cosine graph, which joins small subjects.
    A silhouette is no use on text: it rises with every further split.
    """
    others = (sizes - 1).clip(1)
    inside = (products.diagonal() - sizes) / others
    expected = (products.sum(axis=1) - sizes) / (sizes.sum() - 1)
    return float(((inside - expected) * (sizes - 1) ** power).sum())
