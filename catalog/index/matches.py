"""Scored sets of documents, and the set operations on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from catalog.support.arrays import Floats, Ints, Mask, best_first, locate

_LONG = 5000
_STEPS_OF_A_SEARCH = 12
"""A table over all docs beats binary search once it has no more slots than the steps to take."""


class Matches(NamedTuple):
    """`docs` are distinct and in order, and `scores` has an entry for each."""

    docs: Ints
    scores: Floats

    @staticmethod
    def unscored(docs: Ints) -> "Matches":
        return Matches(docs, np.zeros(len(docs), np.float32))

    def where(self, keep: Mask | Ints) -> "Matches":
        places = keep.nonzero()[0] if keep.dtype == bool else keep
        return Matches(self.docs.take(places), self.scores.take(places))

    def best(self, count: int) -> "Matches":
        """The highest scoring, best first, and so no longer in the order of their docs."""
        return self.where(best_first(self.scores, count))

    def within(self, docs: Ints | None) -> "Matches":
        """Those that are among the sorted `docs`. None stands for all."""
        if docs is None:
            return self
        return self.where(shared(self.docs, docs)[0])

    def without(self, docs: Ints) -> "Matches":
        return self.where(~locate(docs, self.docs)[0])

    def plus(self, some: "Matches") -> "Matches":
        """These documents, with the scores of `some` of them added."""
        scores = self.scores.copy()
        scores[shared(self.docs, some.docs)[0]] += some.scores
        return Matches(self.docs, scores)


def shared(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Where the docs that two sorted lists share are in the one, and in the other."""
    if len(one) > len(other):
        return shared(other, one)[::-1]
    if len(one) > _LONG and len(one) * _STEPS_OF_A_SEARCH > max(one[-1], other[-1]):
        place_in_other = np.full(max(one[-1], other[-1]) + 1, -1, np.int32)
        place_in_other[other] = np.arange(len(other), dtype=np.int32)
        places = place_in_other.take(one)
        found = (places >= 0).nonzero()[0]
        return found, places.take(found)
    is_found, places = locate(other, one)
    return is_found.nonzero()[0], places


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
    """From docs in any order, and with repeats."""
    span = int(docs.max()) + 1
    if len(docs) * 8 > span:
        held = np.zeros(span, bool)
        held[docs] = True
        present = held.nonzero()[0]
        return Matches(
            present.astype(np.int32), np.bincount(docs, scores)[present].astype(np.float32)
        )
    order = docs.argsort(kind="stable")
    docs = docs[order]
    firsts = np.concatenate([[0], (docs[1:] != docs[:-1]).nonzero()[0] + 1])
    return Matches(docs[firsts], np.add.reduceat(scores[order], firsts))
