"""`Hierarchy`: the shape of a topic tree as a parent array, with subtree and ancestor queries.

A topic's position is its place in pre-order from the root, 0, so a subtree is a range of positions.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from catalog.model.topics import TopicRow
from catalog.support.arrays import Array, Ints, concatenated_ranges, offsets

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ROOT = 0
MAX_DEPTH = 8


@dataclass(frozen=True, eq=False)
class Hierarchy:
    parents: Ints
    ends: Ints
    """Topic t and all below it are the positions from t up to `ends[t]`."""

    @staticmethod
    def of(topics: Sequence[TopicRow]) -> "Hierarchy":
        parents = [topic.parent for topic in topics]
        ends = list(range(1, len(parents) + 1))
        for position in range(len(parents) - 1, ROOT, -1):
            ends[parents[position]] = max(ends[parents[position]], ends[position])
        return Hierarchy(np.array(parents, np.int32), np.array(ends, np.int32))

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def is_leaf(self) -> Array:
        is_leaf: Array = self.ends == np.arange(1, len(self) + 1)
        return is_leaf

    def top_topics(self) -> Ints:
        """Each topic's top-level ancestor: in pre-order, the last top topic not after it."""
        return np.maximum.accumulate(np.where(self.parents == ROOT, np.arange(len(self)), ROOT))

    def children(self, position: int) -> Iterator[int]:
        child = position + 1
        while child < self.ends[position]:
            yield child
            child = int(self.ends[child])

    def path(self, position: int) -> list[int]:
        """The positions from a top topic down to this one. The root is left out."""
        path = []
        while position > ROOT:
            path.append(position)
            position = int(self.parents[position])
        return path[::-1]

    def contains(self, position: int, others: Ints) -> Array:
        """Which of the `others` are this topic or below it."""
        return (others >= position) & (others < int(self.ends[position]))

    def disjoint(self, candidates: Iterable[int], count: int) -> list[int]:
        """The first `count` candidates of which none is inside another."""
        chosen: list[int] = []
        ends = self.ends.data
        for topic in candidates:
            if not any(
                other <= topic < ends[other] or topic < other < ends[topic] for other in chosen
            ):
                chosen.append(topic)
                if len(chosen) == count:
                    break
        return chosen

    def totals(self, values: Array) -> Array:
        """Each topic's value plus those of all below it."""
        running = values.cumsum()
        totals: Array = running[self.ends - 1] - running + values
        return totals

    def subtrees(self) -> "csr_array[np.int8]":
        """Topics × topics: 1 where the second is the first or below it."""
        from scipy.sparse import csr_array

        positions = np.arange(len(self), dtype=np.int32)
        below = concatenated_ranges(positions, self.ends - positions)
        return csr_array((np.ones(len(below), np.int8), below, offsets(self.ends - positions)))

    def common_ancestors(self, earlier: Ints, later: Ints) -> Ints:
        """The lowest common ancestor of each pair of positions, where `earlier <= later`."""
        ancestors = earlier.copy()
        while (too_low := self.ends[ancestors] <= later).any():
            ancestors[too_low] = self.parents[ancestors[too_low]]
        return ancestors
