"""A tree told by permanent numbers alone, so that it means the same beside any index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.index.index import Index
from catalog.model.topics import TopicRow
from catalog.support.arrays import Ints
from catalog.topics.hierarchy import Hierarchy
from catalog.topics.tree import NO_TOPICS, Tree, tree_arrays


@dataclass(frozen=True, eq=False)
class Clustering:
    topics: Sequence[TopicRow]
    seats: Ints
    """Rows of (record number, topic number, is home). A seat counts if its topic is a leaf here."""

    @staticmethod
    def of(topics: Sequence[TopicRow], memberships: Ints) -> "Clustering":
        """`memberships` has rows of (record number, leaf position, is home)."""
        seats = memberships.astype(np.int64)
        seats[:, 1] = np.array([topic.number for topic in topics])[seats[:, 1]]
        return Clustering(topics, seats)

    @staticmethod
    def bare() -> "Clustering":
        return Clustering(NO_TOPICS, np.zeros((0, 3), np.int64))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of([topic.parent for topic in self.topics])

    @cached_property
    def numbers(self) -> list[int]:
        return [topic.number for topic in self.topics]

    @cached_property
    def memberships(self) -> Ints:
        """The seats that count, as rows of (record number, leaf position, is home)."""
        leaves = np.flatnonzero(self.hierarchy.is_leaf)
        position_of = np.full(max(*self.numbers, self.seats[:, 1].max(initial=0)) + 1, -1)
        position_of[np.array(self.numbers)[leaves]] = leaves
        rows = self.seats.copy()
        rows[:, 1] = position_of[rows[:, 1]]
        rows = rows[rows[:, 1] >= 0]
        # A record without a home here is to be filed afresh, so it is nobody's guest.
        return rows[np.isin(rows[:, 0], rows[rows[:, 2] == 1, 0], kind="table")]

    @cached_property
    def homes(self) -> Ints:
        """Rows of (record number, leaf position)."""
        return self.memberships[self.memberships[:, 2] == 1, :2]

    def only(self, records: Ints) -> "Clustering":
        return Clustering(self.topics, self.seats[np.isin(self.seats[:, 0], records)])

    def renumbered(self, numbers: Sequence[int]) -> "Clustering":
        topics = [replace(t, number=n) for t, n in zip(self.topics, numbers, strict=True)]
        return Clustering.of(topics, self.memberships)

    def over(self, index: Index) -> Tree:
        return Tree(dict(tree_arrays(self.topics, index, self.memberships)))
