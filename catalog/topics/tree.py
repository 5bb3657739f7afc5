"""`Tree`: the topic tree over one index, as the arrays that searches and pages read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from catalog.index.index import Index
from catalog.model.ids import TOPIC_IDS
from catalog.model.topics import TopicKind, TopicRow
from catalog.support.array_file import load_arrays
from catalog.support.arrays import (
    Array,
    Ints,
    Mask,
    NamedArrays,
    distinct,
    locate,
    offsets,
    row_entries,
)
from catalog.support.strings import Strings
from catalog.topics.assignments import Assignments
from catalog.topics.hierarchy import ROOT, Hierarchy

TREE_FILE = "tree.arrays"
NO_TOPICS = (TopicRow(parent=-1, number=0, kind="root", label=""),)

_KINDS: tuple[TopicKind, ...] = get_args(TopicKind)


class Tree:
    """Topics are given by position and records by doc.

    A catalog that has not been clustered has a bare root, which holds every record.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self.hierarchy = Hierarchy(arrays["parents"], arrays["ends"])
        self.numbers = arrays["numbers"]
        self.labels = Strings(arrays, "labels")
        self._kinds = arrays["kinds"]
        self._keywords = Strings(arrays, "keywords")
        self._see_also = Strings(arrays, "see_also")
        self.is_hidden = arrays["is_hidden"]
        self.is_shown = arrays["is_shown"]
        """Neither hidden nor below a topic that is."""

        self.primary_leaves = arrays["primary_leaves"]
        """The position of each doc's primary leaf."""
        self.sizes = arrays["sizes"]
        self.secondary_docs = arrays["secondary_docs"]
        """Sorted docs, once for each secondary membership. `secondary_leaves` runs parallel."""
        self.secondary_leaves = arrays["secondary_leaves"]
        self._common_ancestors = arrays["common_ancestors"]
        """The lowest common ancestor of each two consecutive leaves of a doc, in doc order."""
        self._members = arrays["members"]
        self._member_starts = arrays["member_starts"]

    @staticmethod
    def open(folder: Path) -> "Tree":
        return Tree(load_arrays(folder / TREE_FILE))

    @staticmethod
    def empty() -> "Tree":
        return Tree(dict(tree_arrays(NO_TOPICS, Index(), Assignments.empty())))

    def __len__(self) -> int:
        return len(self.hierarchy)

    def id(self, position: int) -> str:
        return TOPIC_IDS.of(self.numbers[position])

    def position(self, id: str, hidden: bool = False) -> int:
        """With `hidden`, for staff, a topic that is hidden or has no records is found too."""
        found = np.flatnonzero(self.numbers == TOPIC_IDS.number(id))
        if not (len(found) and (hidden or (self.is_shown[found[0]] and self.sizes[found[0]]))):
            raise TOPIC_IDS.not_found(id)
        return int(found[0])

    def kind(self, position: int) -> TopicKind:
        return _KINDS[int(self._kinds[position])]

    def keywords(self, position: int) -> list[str]:
        return self._keywords[position].splitlines()

    def see_also(self, position: int) -> list[int]:
        others = map(int, self._see_also[position].split())
        return [other for other in others if self.sizes[other] and self.is_shown[other]]

    def children(self, position: int, hidden: bool = False) -> list[int]:
        """The subtopics that have records."""
        children = self.hierarchy.children(position)
        return [c for c in children if self.sizes[c] and (hidden or self.is_shown[c])]

    def path(self, position: int, hidden: bool = False) -> list[int]:
        """The positions from a top topic down to this one, or as far as is shown."""
        return [step for step in self.hierarchy.path(position) if hidden or self.is_shown[step]]

    def row(self, position: int) -> TopicRow:
        return TopicRow(
            int(self.hierarchy.parents[position]),
            int(self.numbers[position]),
            self.kind(position),
            self.labels[position],
            tuple(self.keywords(position)),
            tuple(map(int, self._see_also[position].split())),
            bool(self.is_hidden[position]),
        )

    def rows(self) -> list[TopicRow]:
        return list(map(self.row, range(len(self))))

    def arrays_with(self, position: int, row: TopicRow) -> NamedArrays:
        """This tree's arrays, with one topic's label and hidden flag taken from `row`."""
        labels, is_hidden = list(self.labels), self.is_hidden.copy()
        labels[position], is_hidden[position] = row.label, row.is_hidden
        changed = dict(_label_arrays(self.hierarchy, labels, is_hidden))
        yield from {**self._arrays, **changed}.items()

    def leaves_of(self, doc: int) -> list[int]:
        """The doc's primary leaf, and then its secondary ones."""
        return [
            int(self.primary_leaves[doc]),
            *self.secondary_leaves[self.secondary_docs == doc].tolist(),
        ]

    def contains(self, position: int, docs: Ints) -> Mask:
        """Which of the sorted docs are in the topic."""
        held = self.hierarchy.contains(position, self.primary_leaves.take(docs))
        if len(self.secondary_docs):
            secondary = self.secondary_docs[
                self.hierarchy.contains(position, self.secondary_leaves)
            ]
            held[locate(docs, secondary)[1]] = True
        return held

    def docs(self, position: int) -> Ints:
        """The topic's live docs, in order."""
        first, end = self._member_starts[[position, self.hierarchy.ends[position]]]
        return distinct(self._members[first:end])

    def docs_in(self, leaves: Ints) -> Ints:
        return distinct(self._members[row_entries(self._member_starts, leaves)])

    def counts(self, docs: Ints) -> Ints:
        """How many of these sorted docs each topic holds."""
        is_counted = locate(docs, self.secondary_docs)[0] if len(self.secondary_docs) else slice(0)
        return _counts(
            self.hierarchy,
            self.primary_leaves.take(docs),
            self.secondary_leaves[is_counted],
            self._common_ancestors[is_counted],
        )

    def assignments(self, index: Index) -> Assignments:
        """The assignments of the live docs, by record and topic number."""
        docs = np.concatenate([index.live, self.secondary_docs])
        leaves = np.concatenate([self.primary_leaves[index.live], self.secondary_leaves])
        is_primary = np.arange(len(docs)) < len(index)
        return Assignments(index.numbers[docs], self.numbers[leaves], is_primary)


def tree_arrays(topics: Sequence[TopicRow], index: Index, assignments: Assignments) -> NamedArrays:
    """The arrays of a `Tree`. Every assignment must be to a leaf among `topics`."""
    hierarchy = Hierarchy.of(topics)
    numbers = np.array([topic.number for topic in topics], np.int64)
    yield "parents", hierarchy.parents
    yield "ends", hierarchy.ends
    yield "numbers", numbers
    yield "kinds", np.array([_KINDS.index(topic.kind) for topic in topics], np.uint8)
    yield from Strings.pack("keywords", ("\n".join(topic.keywords) for topic in topics))
    yield from Strings.pack("see_also", (" ".join(map(str, topic.see_also)) for topic in topics))
    is_hidden = np.array([topic.is_hidden for topic in topics])
    yield from _label_arrays(hierarchy, [topic.label for topic in topics], is_hidden)
    yield from _member_arrays(hierarchy, numbers, index, assignments)


def _label_arrays(hierarchy: Hierarchy, labels: Sequence[str], is_hidden: Mask) -> NamedArrays:
    is_shown = np.ones(len(labels), bool)
    for hidden in np.flatnonzero(is_hidden):
        is_shown[hidden : hierarchy.ends[hidden]] = False
    yield from Strings.pack("labels", labels)
    yield "is_hidden", is_hidden
    yield "is_shown", is_shown


def _member_arrays(
    hierarchy: Hierarchy, numbers: Ints, index: Index, assignments: Assignments
) -> NamedArrays:
    """A live doc with no assignment is left at the root."""
    highest = max(index.numbers.max(initial=0), assignments.records.max(initial=0))
    doc_of_record = np.full(highest + 1, -1, np.int32)
    doc_of_record[index.numbers[index.live]] = index.live
    docs, leaves = doc_of_record[assignments.records], assignments.leaf_positions(numbers)
    order = np.argsort(docs.astype(np.int64) * len(hierarchy) + leaves, kind="stable")
    order = order[docs[order] >= 0]
    docs, leaves, is_primary = docs[order], leaves[order], assignments.is_primary[order]

    primary_leaves = np.full(index.doc_count, ROOT, np.int32)
    primary_leaves[docs[is_primary]] = leaves[is_primary]
    repeated = np.flatnonzero(docs[1:] == docs[:-1])
    ancestors = hierarchy.common_ancestors(leaves[repeated], leaves[repeated + 1])
    yield "primary_leaves", primary_leaves
    yield "secondary_docs", docs[~is_primary]
    yield "secondary_leaves", leaves[~is_primary]
    yield "common_ancestors", ancestors
    yield "sizes", _counts(hierarchy, primary_leaves[index.live], leaves[~is_primary], ancestors)
    yield "members", docs[leaves.argsort(kind="stable")]
    yield "member_starts", offsets(np.bincount(leaves, minlength=len(hierarchy)))


def _counts(
    hierarchy: Hierarchy, primary_leaves: Ints, secondary_leaves: Ints, common_ancestors: Ints
) -> Ints:
    """A doc counts in each of its leaves, and is subtracted at their lowest common ancestors."""
    direct = np.bincount(primary_leaves, minlength=len(hierarchy))
    if len(secondary_leaves):
        direct += np.bincount(secondary_leaves, minlength=len(hierarchy))
        direct -= np.bincount(common_ancestors, minlength=len(hierarchy))
    return hierarchy.totals(direct)
