"""Which topic of a new tree continues which of an old one, judged by the records they share."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from catalog.arrays import Floats, Ints
from catalog.topics.layout import Layout
from catalog.topics.outline import ROOT


@dataclass(frozen=True, eq=False)
class Overlap:
    """Every pair of an old and a new topic, as positions, that are home to a common record."""

    old: Ints
    new: Ints
    shared: Ints
    old_sizes: Ints
    new_sizes: Ints

    @staticmethod
    def of(old: Layout, new: Layout) -> "Overlap":
        _, here, there = np.intersect1d(
            old.homes[:, 0], new.homes[:, 0], assume_unique=True, return_indices=True
        )
        by_leaf = sparse.csr_array(
            (np.ones(len(here), np.int32), (old.homes[here, 1], new.homes[there, 1])),
            shape=(len(old.topics), len(new.topics)),
        )
        pairs = sparse.coo_array(old.outline.subtrees() @ by_leaf @ new.outline.subtrees().T)
        return Overlap(
            pairs.row, pairs.col, pairs.data, _sizes(old)[pairs.row], _sizes(new)[pairs.col]
        )

    @cached_property
    def likeness(self) -> Floats:
        """Jaccard's index: the records in both over the records in either."""
        return self.shared / (self.old_sizes + self.new_sizes - self.shared)

    def largely_the_same(self) -> list[tuple[float, int, int]]:
        """(likeness, old, new) wherever each holds more than half of the other's records."""
        same = 2 * self.shared > np.maximum(self.old_sizes, self.new_sizes)
        columns = (column[same].tolist() for column in (self.likeness, self.old, self.new))
        return list(zip(*columns, strict=True))


def inherited(new: Layout, olds: Sequence[Layout], on_offer: Container[int]) -> dict[int, int]:
    """The old number, by position, for each new topic that is largely the same as an old one.

    `olds` are views of one tree. The likest pairs are matched first, whichever view shows them.
    """
    pairs = sorted(
        (-likeness, at, old.numbers[was])
        for old in olds
        for likeness, was, at in Overlap.of(old, new).largely_the_same()
        if old.topics[was].kind == new.topics[at].kind == "topic"
    )
    numbers, taken = {ROOT: 0}, set()
    for _, at, number in pairs:
        if at not in numbers and number not in taken and number in on_offer:
            numbers[at] = number
            taken.add(number)

    # "General" and "Unsorted" are known by what they are under, whatever they hold.
    first = olds[0]
    rests = {(first.numbers[t.parent], t.kind): t.number for t in first.topics[1:]}
    for at, topic in enumerate(new.topics):
        place = numbers.get(topic.parent, -1), topic.kind
        if topic.kind in ("general", "unsorted") and place in rests:
            numbers[at] = rests[place]
    return numbers


def heirs(old: Layout, new: Layout) -> dict[int, int]:
    """For each topic that is gone, the number of the likest new one, or else of its parent."""
    overlap = Overlap.of(old, new)
    is_fit = np.array([topic.kind in ("topic", "unsorted") for topic in new.topics])
    order = np.argsort(overlap.likeness, kind="stable")
    order = order[is_fit[overlap.new[order]]]
    likest = dict(zip(overlap.old[order].tolist(), overlap.new[order].tolist(), strict=True))
    kept = set(new.numbers)
    return {
        topic.number: new.numbers[likest[at]] if at in likest else old.numbers[topic.parent]
        for at, topic in enumerate(old.topics)
        if topic.number not in kept
    }


def _sizes(layout: Layout) -> Ints:
    return layout.outline.totals(np.bincount(layout.homes[:, 1], minlength=len(layout.topics)))
