"""Keeps the generated names and keywords of a stored tree true of its live records.

Trees are checked as their algorithm made them, so a name holds whichever edits are replayed on top.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from sqlite3 import Connection

import numpy as np

from catalog.index.index import Index
from catalog.model.topics import TopicRow
from catalog.store import trees
from catalog.support.arrays import Ints, distinct
from catalog.support.progress import Progress
from catalog.topics.building.builder import BuildContext, relabel_topics
from catalog.topics.hierarchy import ROOT, Hierarchy
from catalog.topics.labels.labelling import MISCELLANY
from catalog.topics.labels.support import Support, words_of

_SAMPLE = 300
"""A new name is drawn from this many of the topic's records, against as many of its parent's."""


@dataclass(frozen=True, eq=False)
class Change:
    """The records that have come, gone or changed since `before`."""

    before: Index
    records: Sequence[int]

    @cached_property
    def departed_words(self) -> set[str]:
        return words_of(self.before, self.before.docs_of(self.records))


@dataclass(frozen=True, eq=False)
class StoredTree:
    """The live tree, or the parts of a split. Records filed since are seated in the live one."""

    db: Connection
    number: int
    live: int

    @cached_property
    def topics(self) -> list[TopicRow]:
        return trees.load_topics(self.db, self.number)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of([topic.parent for topic in self.topics])

    def holding(self, records: Sequence[int]) -> set[int]:
        """The positions of the topics that hold any of these records."""
        seats = self._seats(lambda tree: trees.load_seats(self.db, tree, records))
        return {at for leaf in distinct(seats[:, 1]).tolist() for at in self.hierarchy.path(leaf)}

    def seats_under(self, positions: Iterable[int]) -> Ints:
        """Rows of (record number, leaf position, is home), by leaf and then by record."""
        below = {other for at in positions for other in range(at, self.hierarchy.ends[at])}
        numbers = [self.topics[at].number for at in below]
        seats = self._seats(lambda tree: trees.load_seats_in(self.db, tree, numbers))
        return seats[np.lexsort((seats[:, 0], seats[:, 1]))]

    def within(self, seats: Ints, position: int) -> Ints:
        """Those of the sorted seats that are in the topic."""
        first, end = seats[:, 1].searchsorted([position, self.hierarchy.ends[position]])
        return seats[first:end]

    def _seats(self, load: Callable[[int], Iterable[trees.Seat]]) -> Ints:
        rows = load(self.number)
        if self.number != self.live:
            newest = trees.tree_row(self.db, self.number).newest
            rows = chain(rows, (seat for seat in load(self.live) if seat[0] > newest))
        position = {topic.number: at for at, topic in enumerate(self.topics)}
        own = ((record, position[leaf], home) for record, leaf, home in rows if leaf in position)
        return np.fromiter(chain.from_iterable(own), np.int64).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class NameChecker:
    index: Index
    context: Callable[[Ints], BuildContext]
    """Of the records with these numbers."""
    progress: Progress

    def check(self, tree: StoredTree, change: Change | None) -> bool:
        """Check the topics that a change can affect, or all. Returns whether any was altered.

        A topic that has no record left is stored with no name, and gets one if records return.
        """
        support, topics = Support(self.index), list(tree.topics)
        if not (doubtful := _affected(tree, change, support) if change else range(1, len(topics))):
            return False
        seats, unnamed = self._live(tree.seats_under(doubtful)), []
        for at in doubtful:
            docs = distinct(self._doc_of_record[tree.within(seats, at)[:, 0]])
            topics[at] = left = support.supported(topics[at], docs)
            if len(docs) and (not left.label or (tree.topics[at].keywords and not left.keywords)):
                unnamed.append(at)
        if unnamed:
            for at, named in self._renamed(tree, topics, unnamed).items():
                topics[at] = named
        altered = {at: topic for at, topic in enumerate(topics) if topic != tree.topics[at]}
        trees.save_names(tree.db, tree.number, altered)
        return bool(altered)

    def _renamed(
        self, tree: StoredTree, topics: Sequence[TopicRow], unnamed: Sequence[int]
    ) -> dict[int, TopicRow]:
        parents = {topics[at].parent for at in unnamed}
        seats = self._live(tree.seats_under(parents))
        homes = np.asfortranarray(seats[seats[:, 2] == 1])
        samples = [_spread(tree.within(homes, at)) for at in {*unnamed, *parents}]
        if not len(sample := np.unique(np.vstack(samples), axis=0)):
            return {}
        context = self.context(sample[:, 0])
        return relabel_topics(context, topics, sample[:, 1], unnamed, self.progress)

    def _live(self, seats: Ints) -> Ints:
        """Laid out by columns, since each topic's seats are found by a search of one."""
        return np.asfortranarray(seats[self._doc_of_record.take(seats[:, 0], mode="clip") >= 0])

    @cached_property
    def _doc_of_record(self) -> Ints:
        """-1 for a record that is not live. The last entry stands for all higher numbers."""
        docs = np.full(self.index.numbers.max(initial=0) + 2, -1, np.int32)
        docs[self.index.numbers[self.index.live]] = self.index.live
        return docs


def with_label(topic: TopicRow) -> TopicRow:
    """A topic stored with no name can still be part of a merge, or hold records moved there."""
    parts = topic.label.split("; ")
    if topic.kind != "topic" or all(parts):
        return topic
    return replace(topic, label="; ".join(filter(None, parts)) or MISCELLANY)


def _affected(tree: StoredTree, change: Change, support: Support) -> list[int]:
    positions = tree.holding(change.records)
    if departed := change.departed_words:
        named = enumerate(tree.topics)
        positions.update(at for at, topic in named if support.has_lost_word(topic, departed))
    return sorted(positions - {ROOT})


def _spread(seats: Ints) -> Ints:
    return seats[:: 1 + len(seats) // _SAMPLE]
