"""Which topic of a new tree continues which of an old one, judged by the records they share."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from catalog.support.arrays import Floats, Ints
from catalog.topics.clustering import Clustering
from catalog.topics.hierarchy import ROOT


@dataclass(frozen=True, eq=False)
class Overlap:
    """Every pair of an old and a new topic, as positions, that are home to a common record."""

    old: Ints
    new: Ints
    shared: Ints
    old_sizes: Ints
    new_sizes: Ints

    @staticmethod
    def of(old: Clustering, new: Clustering) -> "Overlap":
        _, here, there = np.intersect1d(
            old.homes[:, 0], new.homes[:, 0], assume_unique=True, return_indices=True
        )
        by_leaf = sparse.csr_array(
            (np.ones(len(here), np.int32), (old.homes[here, 1], new.homes[there, 1])),
            shape=(len(old.topics), len(new.topics)),
        )
        pairs = sparse.coo_array(old.hierarchy.subtrees() @ by_leaf @ new.hierarchy.subtrees().T)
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


def inherited(
    new: Clustering, olds: Sequence[Clustering], on_offer: Container[int]
) -> dict[int, int]:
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
        if topic.kind in ("general", "unsorted") and rests.get(place, -1) in on_offer:
            numbers[at] = rests[place]
    return numbers


def heirs(old: Clustering, new: Clustering) -> dict[int, int]:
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


def hidden_successors(
    old: Clustering, new: Clustering, hidden_by: Mapping[int, int]
) -> Iterator[tuple[int, int]]:
    """(edit, topic) for each new topic of which more than half the records were hidden.

    `hidden_by` gives the edit that hides each old topic. A topic that was public stays so, and
    so do those above it.
    """
    hiding = _topmost_hidden(old)
    was_public = [old.numbers[at] for at in np.flatnonzero(hiding == ROOT)]
    holds_public = new.hierarchy.totals(np.isin(new.numbers, was_public).astype(np.int64)) > 0
    overlap, sizes = Overlap.of(old, new), _sizes(new)
    is_hidden = (hiding[overlap.old] == overlap.old) & (overlap.old != ROOT)
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for was, at, shared in np.column_stack([overlap.old, overlap.new, overlap.shared])[is_hidden]:
        counts[at][hidden_by[old.numbers[was]]] += shared

    is_open = (_topmost_hidden(new) == ROOT) & ~holds_public
    for at in sorted(counts):
        if is_open[at] and 2 * counts[at].total() > sizes[at]:
            is_open[at : new.hierarchy.ends[at]] = False
            yield counts[at].most_common(1)[0][0], new.numbers[at]


def _topmost_hidden(layout: Clustering) -> Ints:
    """By position, the first hidden topic on the way down to each topic, or else the root."""
    found = np.full(len(layout.topics), ROOT)
    for at in np.flatnonzero([topic.is_hidden for topic in layout.topics])[::-1]:
        found[at : layout.hierarchy.ends[at]] = at
    return found


def _sizes(layout: Clustering) -> Ints:
    return layout.hierarchy.totals(np.bincount(layout.homes[:, 1], minlength=len(layout.topics)))
