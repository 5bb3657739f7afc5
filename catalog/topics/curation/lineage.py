"""Matches a new tree's topics to an old tree's by shared records, for ids, redirects and hiding."""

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
class TopicOverlap:
    """Every pair of an old and a new topic, as positions, that share a primary record."""

    old: Ints
    new: Ints
    shared: Ints
    old_sizes: Ints
    new_sizes: Ints

    @staticmethod
    def of(old: Clustering, new: Clustering) -> "TopicOverlap":
        _, in_old, in_new = np.intersect1d(
            old.primary.records, new.primary.records, assume_unique=True, return_indices=True
        )
        leaves = old.primary_positions[in_old], new.primary_positions[in_new]
        by_leaf = sparse.csr_array(
            (np.ones(len(in_old), np.int32), leaves), shape=(len(old.topics), len(new.topics))
        )
        pairs = sparse.coo_array(old.hierarchy.subtrees() @ by_leaf @ new.hierarchy.subtrees().T)
        return TopicOverlap(
            pairs.row, pairs.col, pairs.data, _sizes(old)[pairs.row], _sizes(new)[pairs.col]
        )

    @cached_property
    def jaccard(self) -> Floats:
        """Jaccard's index: the records in both over the records in either."""
        return self.shared / (self.old_sizes + self.new_sizes - self.shared)

    def majority_matches(self) -> list[tuple[float, int, int]]:
        """(Jaccard index, old, new) wherever each holds more than half of the other's records."""
        same = 2 * self.shared > np.maximum(self.old_sizes, self.new_sizes)
        columns = (column[same].tolist() for column in (self.jaccard, self.old, self.new))
        return list(zip(*columns, strict=True))


def inherited_numbers(
    new: Clustering, olds: Sequence[Clustering], reusable: Container[int]
) -> dict[int, int]:
    """The old number, by position, for each new topic that is largely the same as an old one.

    `olds` are views of one tree. The most similar pairs, from any view, are matched first.
    """
    pairs = sorted(
        (-jaccard, position, old.numbers[old_position])
        for old in olds
        for jaccard, old_position, position in TopicOverlap.of(old, new).majority_matches()
        if old.topics[old_position].kind == new.topics[position].kind == "topic"
    )
    numbers, taken = {ROOT: 0}, set()
    for _, position, number in pairs:
        if position not in numbers and number not in taken and number in reusable:
            numbers[position] = number
            taken.add(number)

    # "General" and "Unsorted" are matched by their parent, whatever records they hold.
    first = olds[0]
    catch_alls = {(first.numbers[t.parent], t.kind): t.number for t in first.topics[1:]}
    for position, topic in enumerate(new.topics):
        key = numbers.get(topic.parent, -1), topic.kind
        if topic.kind in ("general", "unsorted") and catch_alls.get(key, -1) in reusable:
            numbers[position] = catch_alls[key]
    return numbers


def redirect_targets(old: Clustering, new: Clustering) -> dict[int, int]:
    """For each topic that is gone, the number of the most similar new one, or else its parent's."""
    overlap = TopicOverlap.of(old, new)
    can_be_target = np.array([topic.kind in ("topic", "unsorted") for topic in new.topics])
    order = np.argsort(overlap.jaccard, kind="stable")
    order = order[can_be_target[overlap.new[order]]]
    most_similar = dict(zip(overlap.old[order].tolist(), overlap.new[order].tolist(), strict=True))
    kept = set(new.numbers)
    return {
        topic.number: new.numbers[most_similar[position]]
        if position in most_similar
        else old.numbers[topic.parent]
        for position, topic in enumerate(old.topics)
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
    was_public = [old.numbers[position] for position in np.flatnonzero(hiding == ROOT)]
    holds_public = new.hierarchy.totals(np.isin(new.numbers, was_public).astype(np.int64)) > 0
    overlap, sizes = TopicOverlap.of(old, new), _sizes(new)
    is_hidden = (hiding[overlap.old] == overlap.old) & (overlap.old != ROOT)
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    columns = overlap.old[is_hidden], overlap.new[is_hidden], overlap.shared[is_hidden]
    for old_position, position, shared in zip(*columns, strict=True):
        counts[position][hidden_by[old.numbers[old_position]]] += shared

    is_eligible = (_topmost_hidden(new) == ROOT) & ~holds_public
    for position in sorted(counts):
        if is_eligible[position] and 2 * counts[position].total() > sizes[position]:
            is_eligible[position : new.hierarchy.ends[position]] = False
            yield counts[position].most_common(1)[0][0], new.numbers[position]


def _topmost_hidden(clustering: Clustering) -> Ints:
    """By position, the first hidden topic on the way down to each topic, or else the root."""
    found = np.full(len(clustering.topics), ROOT)
    for position in np.flatnonzero([topic.is_hidden for topic in clustering.topics])[::-1]:
        found[position : clustering.hierarchy.ends[position]] = position
    return found


def _sizes(clustering: Clustering) -> Ints:
    direct = np.bincount(clustering.primary_positions, minlength=len(clustering.topics))
    return clustering.hierarchy.totals(direct)
