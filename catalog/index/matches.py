"""`Matches`: a sorted set of docs with their scores, and set operations on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from catalog.support.arrays import Floats, Ints, Mask, locate, top_k

_MIN_DOCS_FOR_TABLE = 5000
_BINARY_SEARCH_STEPS = 12
"""A table over all docs beats binary search once it has no more slots than the steps to take."""


class Matches(NamedTuple):
    """`docs` are distinct and in order, and `scores` has an entry for each."""

    docs: Ints
    scores: Floats

    @staticmethod
    def unscored(docs: Ints) -> "Matches":
        return Matches(docs, np.zeros(len(docs), np.float32))

    def where(self, keep: Mask | Ints) -> "Matches":
        positions = keep.nonzero()[0] if keep.dtype == bool else keep
        return Matches(self.docs.take(positions), self.scores.take(positions))

    def best(self, count: int) -> "Matches":
        """The `count` highest-scoring matches, in score order instead of doc order."""
        return self.where(top_k(self.scores, count))

    def within(self, docs: Ints | None) -> "Matches":
        """The matches that are among the sorted `docs`. None stands for all docs."""
        if docs is None:
            return self
        return self.where(intersect(self.docs, docs)[0])

    def without(self, docs: Ints) -> "Matches":
        return self.where(~locate(docs, self.docs)[0])

    def plus(self, subset: "Matches") -> "Matches":
        """These matches, with the scores of a subset of them added to their own."""
        scores = self.scores.copy()
        scores[intersect(self.docs, subset.docs)[0]] += subset.scores
        return Matches(self.docs, scores)


def intersect(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """The positions, in each of two sorted arrays, of the docs that are in both."""
    if len(one) > len(other):
        return intersect(other, one)[::-1]
    if len(one) > _MIN_DOCS_FOR_TABLE and len(one) * _BINARY_SEARCH_STEPS > max(one[-1], other[-1]):
        position_in_other = np.full(max(one[-1], other[-1]) + 1, -1, np.int32)
        position_in_other[other] = np.arange(len(other), dtype=np.int32)
        positions = position_in_other.take(one)
        found = (positions >= 0).nonzero()[0]
        return found, positions.take(found)
    is_found, positions = locate(other, one)
    return is_found.nonzero()[0], positions


NOTHING = Matches.unscored(np.zeros(0, np.int32))


def union(parts: Sequence[Matches]) -> Matches:
    """Every document of any part, with its scores summed."""
    parts = [part for part in parts if len(part.docs)]
    if len(parts) <= 1:
        return parts[0] if parts else NOTHING
    return _summed(
        np.concatenate([p.docs for p in parts]), np.concatenate([p.scores for p in parts])
    )


def _summed(docs: Ints, scores: Floats) -> Matches:
    """Sum the scores by doc. `docs` may be unsorted and have repeats."""
    span = int(docs.max()) + 1
    if len(docs) * 8 > span:
        is_present = np.zeros(span, bool)
        is_present[docs] = True
        present = is_present.nonzero()[0]
        return Matches(
            present.astype(np.int32), np.bincount(docs, scores)[present].astype(np.float32)
        )
    order = docs.argsort(kind="stable")
    docs = docs[order]
    firsts = np.concatenate([[0], (docs[1:] != docs[:-1]).nonzero()[0] + 1])
    return Matches(docs[firsts], np.add.reduceat(scores[order], firsts))
