"""The `profile` algorithm's iteration at one cut-off: score, assign, and rebuild the profiles.

This is Doyle's iteration, with Dattola's changes. A document is a set of concepts (terms), as a
row of ones. Memberships are masks of documents × clusters.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catalog.plugin import Floats, Ints, Mask, Matrix, with_data

LOOSE = -1
"""The cluster of a *loose* document: one that scores below the cut-off in every cluster."""
_SMALLEST_CLUSTER = 2


def concept_ranks(concepts: Matrix, members: Mask) -> Matrix:
    """Clusters × concepts: 1 for the concepts in the most members, 2 for the next, and so on."""
    frequencies = Matrix(Matrix(members.T, dtype=np.float32) @ concepts)
    clusters = np.repeat(np.arange(members.shape[1]), np.diff(frequencies.indptr))
    counts = frequencies.data.astype(np.intp)
    occurs = np.zeros((members.shape[1], counts.max(initial=0) + 1), bool)
    occurs[clusters, counts] = True
    rank_of_count = occurs[:, ::-1].cumsum(axis=1, dtype=np.float32)[:, ::-1]
    return with_data(frequencies, rank_of_count[clusters, counts])


def rank_values(ranks: Matrix, base: int) -> Floats:
    """The profiles, as clusters × concepts: max(1, b - rank), or 0 for a concept in no member."""
    return with_data(ranks, np.maximum(1, base - ranks.data)).toarray(order="F")


def as_members(primary: Ints, count: int) -> Mask:
    """Documents × clusters: the mask of each document's primary cluster."""
    members: Mask = primary[:, None] == np.arange(count)
    return members


@dataclass(frozen=True, eq=False)
class Round:
    """The result of scoring every document against every profile."""

    scores: Floats
    """Documents × clusters."""
    primary: Ints
    """Each document's primary cluster, where it scores highest, or `LOOSE`."""
    members: Mask
    """Documents × clusters: the primary memberships, and those that overlap adds."""


@dataclass(frozen=True, eq=False)
class Classifier:
    concepts: Matrix
    base: int
    """The paper's b."""
    overlap: float = 0
    """The paper's a."""
    exponent: float = 7 / 8
    """7/8 gives the score h, and 0 the plain sum g."""

    def profiles(self, members: Mask) -> Floats:
        return rank_values(concept_ranks(self.concepts, members), self.base)

    def scores(self, profiles: Floats) -> Floats:
        """Documents × clusters: the rank values of d's concepts, summed, over |d|^exponent."""
        sizes = np.maximum(np.diff(self.concepts.indptr), 1).astype(np.float32)
        scores: Floats = self.concepts @ profiles.T / sizes[:, None] ** self.exponent
        return scores

    def assign(self, scores: Floats, primary: Ints, cutoff: float) -> Round:
        """With best score H, a document joins each cluster that scores H - a(H - T) or more.

        It is loose if H < T, or if it shares nothing with any profile. On a tie it stays put.
        """
        documents = np.arange(len(scores))
        winners = scores.argmax(axis=1)
        best = scores[documents, winners]
        winners = np.where(
            (primary != LOOSE) & (scores[documents, primary] == best), primary, winners
        )
        is_placed = (best >= cutoff) & (best > 0)
        primary = np.where(is_placed, winners, LOOSE)
        members = as_members(primary, scores.shape[1])
        if self.overlap:
            threshold = (1 - self.overlap) * best + self.overlap * cutoff
            members |= (scores >= threshold[:, None]) & (scores > 0) & is_placed[:, None]
        return Round(scores, primary, members)

    def plain_rounds(self, scores: Floats, primary: Ints, cutoff: float) -> Iterator[Round]:
        """Each round makes every profile anew, until no document moves. That may be never."""
        while True:
            yield (result := self.assign(scores, primary, cutoff))
            if np.array_equal(result.primary, primary):
                return
            primary = result.primary
            members = as_members(primary, scores.shape[1])
            scores = self.scores(self.profiles(members & is_large_enough(result.members)))

    def guarded_rounds(self, scores: Floats, primary: Ints, cutoff: float) -> Iterator[Round]:
        """Each round replaces a profile only by one that scores its members higher in total.

        At an overlap of 0 or 1 that raises a bounded sum every round, so the rounds must end.
        """
        while True:
            yield (result := self.assign(scores, primary, cutoff))
            primary, members = result.primary, result.members
            proposed = self.scores(self.profiles(members))
            gains = _totals(proposed, members) > _totals(scores, members)
            renewed = np.where(gains, proposed, scores) * is_large_enough(members)
            if np.array_equal(renewed, scores):
                return
            scores = renewed


def _totals(scores: Floats, members: Mask) -> Floats:
    """For each cluster, the sum of its members' scores."""
    return np.asarray(np.sum(scores, axis=0, where=members, dtype=np.float64))


def is_large_enough(members: Mask) -> Mask:
    """Which clusters are large enough to keep. The others get an empty profile, for good."""
    is_kept: Mask = members.sum(axis=0) >= _SMALLEST_CLUSTER
    return is_kept
