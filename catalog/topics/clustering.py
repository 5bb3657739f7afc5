"""`Clustering`: a tree's topics and record assignments as they are stored, without an index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.index.index import Index
from catalog.model.topics import TopicRow
from catalog.support.arrays import Ints
from catalog.topics.assignments import Assignments
from catalog.topics.hierarchy import Hierarchy
from catalog.topics.tree import NO_TOPICS, Tree, tree_arrays


@dataclass(frozen=True, eq=False)
class Clustering:
    """Refers to records and leaves by permanent numbers, so it outlasts any one index."""

    topics: Sequence[TopicRow]
    """In pre-order."""
    assignments: Assignments
    """May include leaves that are not among `topics`, such as the parts of a split."""

    @staticmethod
    def empty() -> "Clustering":
        """A root with no topics and no records."""
        return Clustering(NO_TOPICS, Assignments.empty())

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.topics)

    @cached_property
    def numbers(self) -> list[int]:
        """Each topic's number, by position."""
        return [topic.number for topic in self.topics]

    @cached_property
    def effective(self) -> Assignments:
        """The assignments to leaves of this tree.

        A record with no primary leaf here will be filed again, so it loses its secondary ones too.
        """
        leaves = np.array(self.numbers)[self.hierarchy.is_leaf]
        found = self.assignments.select(np.isin(self.assignments.leaves, leaves, kind="table"))
        return found.select(np.isin(found.records, found.records[found.is_primary], kind="table"))

    @cached_property
    def primary(self) -> Assignments:
        """The effective primary assignments: at most one for each record."""
        return self.effective.primary()

    @cached_property
    def primary_positions(self) -> Ints:
        """The position of each leaf in `primary`."""
        return self.primary.leaf_positions(self.numbers)

    def unassigned_docs(self, index: Index) -> Ints:
        """The live docs whose records have no primary leaf."""
        return index.live[~np.isin(index.numbers[index.live], self.primary.records)]

    def for_records(self, records: Ints | Sequence[int]) -> "Clustering":
        return Clustering(self.topics, self.assignments.for_records(records))

    def reassigned(self, new: Assignments) -> "Clustering":
        """A copy in which `new` replaces all earlier assignments of its records."""
        others = self.assignments.without_records(new.records)
        return Clustering(self.topics, Assignments.concatenate([others, new]))

    def renumbered(self, numbers: Sequence[int]) -> "Clustering":
        """A copy in which the topic at each position has the given number."""
        topics = [replace(t, number=n) for t, n in zip(self.topics, numbers, strict=True)]
        leaves = np.array(numbers)[self.effective.leaf_positions(self.numbers)]
        return Clustering(topics, replace(self.effective, leaves=leaves))

    def to_tree(self, index: Index) -> Tree:
        """The `Tree` that readers of this index would see, built in memory."""
        return Tree(dict(tree_arrays(self.topics, index, self.effective)))
