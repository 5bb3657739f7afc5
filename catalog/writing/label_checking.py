"""Drops or replaces the generated labels and keywords that a topic's records no longer contain.

Trees are checked without staff edits, so the result is right whichever edits are replayed on top.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection

import numpy as np

from catalog.index.index import Index
from catalog.model.topics import TopicRow
from catalog.store import trees
from catalog.support.arrays import Ints, distinct
from catalog.support.progress import Progress
from catalog.topics.assignments import Assignments
from catalog.topics.building.builder import BuildContext, relabel_topics
from catalog.topics.clustering import Clustering
from catalog.topics.hierarchy import ROOT
from catalog.topics.labels.labelling import MISCELLANY
from catalog.topics.labels.verification import LabelVerifier, words_of
from catalog.writing import clusterings

_SAMPLE = 300
"""A new label is drawn from this many of the topic's records, against as many of its parent's."""


@dataclass(frozen=True, eq=False)
class ChangedRecords:
    """The records that were added, withdrawn or updated since the index was `before`."""

    before: Index
    records: Sequence[int]

    @cached_property
    def previous_words(self) -> set[str]:
        return words_of(self.before, self.before.docs_of(self.records))


@dataclass(frozen=True, eq=False)
class LabelChecker:
    """Checks the live tree, or the parts of one of its splits, against the records of `index`."""

    db: Connection
    live_tree: int
    index: Index
    build_context: Callable[[Ints], BuildContext]
    """Makes the context of the records with the given numbers."""
    progress: Progress

    def check(self, tree: int, changed: ChangedRecords | None) -> bool:
        """Check the topics that `changed` can affect, or all. Returns whether any was altered.

        A topic that has no record left is stored with no label, and gets one if records return.
        """
        # Assignments are loaded later, and only for the topics that need them.
        stored, verifier = clusterings.load(self.db, tree, []), LabelVerifier(self.index)
        topics = list(stored.topics)
        positions = (
            self._affected(tree, stored, changed, verifier) if changed else range(1, len(topics))
        )
        if not positions:
            return False
        assignments, unlabelled = self._load_live(tree, stored, positions), []
        for position, members in _by_topic(stored, assignments, positions):
            docs, before = distinct(self._doc_of_record[members.records]), topics[position]
            topics[position] = after = verifier.without_unsupported(before, docs)
            if len(docs) and (not after.label or (before.keywords and not after.keywords)):
                unlabelled.append(position)
        if unlabelled:
            for position, topic in self._relabelled(tree, stored, topics, unlabelled).items():
                topics[position] = topic
        altered = {p: topic for p, topic in enumerate(topics) if topic != stored.topics[p]}
        trees.save_labels(self.db, tree, altered)
        return bool(altered)

    def _affected(
        self, tree: int, stored: Clustering, changed: ChangedRecords, verifier: LabelVerifier
    ) -> list[int]:
        """The positions of the topics that have a changed record, or use a word that is gone."""
        assignments = clusterings.load_for_records(self.db, tree, self.live_tree, changed.records)
        leaves = distinct(assignments.leaf_positions(stored.numbers))
        positions = {
            p for leaf in leaves[leaves > ROOT].tolist() for p in stored.hierarchy.path(leaf)
        }
        if words := changed.previous_words:
            topics = enumerate(stored.topics)
            positions.update(p for p, topic in topics if verifier.has_lost_word(topic, words))
        return sorted(positions - {ROOT})

    def _relabelled(
        self, tree: int, stored: Clustering, topics: Sequence[TopicRow], positions: Sequence[int]
    ) -> dict[int, TopicRow]:
        """Label the topics at `positions` from a sample of their records and of their parents'."""
        parents = {topics[position].parent for position in positions}
        primary = self._load_live(tree, stored, parents).primary()
        groups = _by_topic(stored, primary, {*positions, *parents})
        sample = Assignments.concatenate(
            [_even_sample(group) for _, group in groups]
        ).sorted_unique()
        if not len(sample):
            return {}
        context, leaves = self.build_context(sample.records), sample.leaf_positions(stored.numbers)
        return relabel_topics(context, topics, leaves, positions, self.progress)

    def _load_live(self, tree: int, stored: Clustering, positions: Iterable[int]) -> Assignments:
        """The assignments of the live records that are in or below these topics."""
        ends = stored.hierarchy.ends
        below = {other for position in positions for other in range(position, ends[position])}
        numbers = [stored.numbers[position] for position in below]
        found = clusterings.load_for_leaves(self.db, tree, self.live_tree, numbers)
        return found.select(self._doc_of_record.take(found.records, mode="clip") >= 0)

    @cached_property
    def _doc_of_record(self) -> Ints:
        """-1 for a record that is not live. The last entry stands for all higher numbers."""
        docs = np.full(self.index.numbers.max(initial=0) + 2, -1, np.int32)
        docs[self.index.numbers[self.index.live]] = self.index.live
        return docs


def with_fallback_label(topic: TopicRow) -> TopicRow:
    """Fill in an empty label, or drop an empty part of a merged one.

    A topic stored with no label can still be part of a merge, or hold records moved there.
    """
    parts = topic.label.split("; ")
    if topic.kind != "topic" or all(parts):
        return topic
    return replace(topic, label="; ".join(filter(None, parts)) or MISCELLANY)


def _by_topic(
    stored: Clustering, assignments: Assignments, positions: Iterable[int]
) -> Iterator[tuple[int, Assignments]]:
    """Each position with the assignments in its subtree, ordered by leaf and then by record."""
    leaves = assignments.leaf_positions(stored.numbers).astype(np.intp)
    order = np.lexsort((assignments.records, leaves))
    assignments, leaves = assignments.select(order), leaves[order]
    for position in positions:
        first, end = leaves.searchsorted([position, stored.hierarchy.ends[position]])
        yield position, assignments.select(slice(first, end))


def _even_sample(assignments: Assignments) -> Assignments:
    return assignments.select(slice(None, None, 1 + len(assignments) // _SAMPLE))
