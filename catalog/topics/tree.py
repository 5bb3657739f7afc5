"""The live tree as readers use it: arrays by position and by doc, derived from the store."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from catalog.index.index import Index
from catalog.model.ids import TOPIC_IDS
from catalog.model.topics import TopicKind, TopicRow
from catalog.support.arrays import (
    Array,
    Ints,
    Mask,
    NamedArrays,
    Strings,
    distinct,
    entries_of,
    load_arrays,
    locate,
    offsets,
)
from catalog.topics.hierarchy import ROOT, Hierarchy

TREE = "tree.arrays"
NO_TOPICS = (TopicRow(parent=-1, number=0, kind="root", label=""),)

_KINDS: tuple[TopicKind, ...] = get_args(TopicKind)


class Tree:
    """A catalog that has not been clustered has a bare root, which holds every record."""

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

        self.homes = arrays["homes"]
        """Each doc's home leaf."""
        self.sizes = arrays["sizes"]
        self.guests = arrays["guests"]
        """Docs, in order, once for each leaf besides its home that the doc is in."""
        self.secondary_leaves = arrays["guest_leaves"]
        self._meetings = arrays["meetings"]
        self._members = arrays["members"]
        self._member_starts = arrays["member_starts"]

    @staticmethod
    def open(folder: Path) -> "Tree":
        return Tree(load_arrays(folder / TREE))

    @staticmethod
    def bare() -> "Tree":
        return Tree(dict(tree_arrays(NO_TOPICS, Index(), np.zeros((0, 3), np.int32))))

    def __len__(self) -> int:
        return len(self.hierarchy)

    def id(self, position: int) -> str:
        return TOPIC_IDS.of(self.numbers[position])

    def position(self, id: str, hidden: bool = False) -> int:
        """`hidden` is for staff: it lets through a topic that is hidden or has no records."""
        found = np.flatnonzero(self.numbers == TOPIC_IDS.number(id))
        if not (len(found) and (hidden or (self.is_shown[found[0]] and self.sizes[found[0]]))):
            raise TOPIC_IDS.missing(id)
        return int(found[0])

    def kind(self, position: int) -> TopicKind:
        return _KINDS[int(self._kinds[position])]

    def keywords(self, position: int) -> list[str]:
        return self._keywords[position].splitlines()

    def see_also(self, position: int) -> list[int]:
        others = map(int, self._see_also[position].split())
        return [other for other in others if self.sizes[other] and self.is_shown[other]]

    def children(self, position: int, hidden: bool = False) -> list[int]:
        """Those that hold a record."""
        children = self.hierarchy.children(position)
        return [at for at in children if self.sizes[at] and (hidden or self.is_shown[at])]

    def path(self, position: int, hidden: bool = False) -> list[int]:
        """From a top topic down to this one, or as far as is shown."""
        return [at for at in self.hierarchy.path(position) if hidden or self.is_shown[at]]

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
        """This tree's arrays, but with one topic named, and hidden or not, as `row` is."""
        labels, is_hidden = list(self.labels), self.is_hidden.copy()
        labels[position], is_hidden[position] = row.label, row.is_hidden
        yield from dict(
            [*self._arrays.items(), *_labels(self.hierarchy, labels, is_hidden)]
        ).items()

    def leaves_of(self, doc: int) -> list[int]:
        """The doc's home, and then the other leaves that it is in."""
        return [int(self.homes[doc]), *self.secondary_leaves[self.guests == doc].tolist()]

    def holds(self, position: int, docs: Ints) -> Mask:
        """Which of the sorted docs are in the topic."""
        held = self.hierarchy.holds(position, self.homes.take(docs))
        if len(self.guests):
            guests = self.guests[self.hierarchy.holds(position, self.secondary_leaves)]
            held[locate(docs, guests)[1]] = True
        return held

    def docs(self, position: int) -> Ints:
        """The topic's live docs, in order."""
        first, end = self._member_starts[[position, self.hierarchy.ends[position]]]
        return distinct(self._members[first:end])

    def docs_in(self, leaves: Ints) -> Ints:
        return distinct(self._members[entries_of(self._member_starts, leaves)])

    def counts(self, docs: Ints) -> Ints:
        """How many of these sorted docs each topic holds."""
        is_counted = locate(docs, self.guests)[0] if len(self.guests) else slice(0)
        return _counts(
            self.hierarchy,
            self.homes.take(docs),
            self.secondary_leaves[is_counted],
            self._meetings[is_counted],
        )

    def memberships(self, index: Index) -> Ints:
        """Rows of (record number, leaf, is home) for the live docs."""
        docs = np.concatenate([index.live, self.guests])
        leaves = np.concatenate([self.homes[index.live], self.secondary_leaves])
        return np.column_stack([index.numbers[docs], leaves, np.arange(len(docs)) < len(index)])


def tree_arrays(topics: Sequence[TopicRow], index: Index, memberships: Ints) -> NamedArrays:
    """`memberships` has rows of (record number, leaf, is home)."""
    hierarchy = Hierarchy.of([topic.parent for topic in topics])
    yield "parents", hierarchy.parents
    yield "ends", hierarchy.ends
    yield "numbers", np.array([topic.number for topic in topics], np.int64)
    yield "kinds", np.array([_KINDS.index(topic.kind) for topic in topics], np.uint8)
    yield from Strings.pack("keywords", ("\n".join(topic.keywords) for topic in topics))
    yield from Strings.pack("see_also", (" ".join(map(str, topic.see_also)) for topic in topics))
    is_hidden = np.array([topic.is_hidden for topic in topics])
    yield from _labels(hierarchy, [topic.label for topic in topics], is_hidden)
    yield from _member_arrays(hierarchy, index, memberships)


def _labels(hierarchy: Hierarchy, labels: Sequence[str], is_hidden: Mask) -> NamedArrays:
    is_shown = np.ones(len(labels), bool)
    for hidden in np.flatnonzero(is_hidden):
        is_shown[hidden : hierarchy.ends[hidden]] = False
    yield from Strings.pack("labels", labels)
    yield "is_hidden", is_hidden
    yield "is_shown", is_shown


def _member_arrays(hierarchy: Hierarchy, index: Index, memberships: Ints) -> NamedArrays:
    """A live doc with no membership is left at the root."""
    doc_of_record = np.full(max(index.numbers.max(initial=0), memberships.max(initial=0)) + 1, -1)
    doc_of_record[index.numbers[index.live]] = index.live
    records, leaves, is_home = memberships.T.astype(np.int32)
    docs = doc_of_record[records].astype(np.int32)
    order = np.argsort(docs.astype(np.int64) * len(hierarchy) + leaves, kind="stable")
    order = order[docs[order] >= 0]
    docs, leaves, is_home = docs[order], leaves[order], is_home[order].astype(bool)

    homes = np.full(index.doc_count, ROOT, np.int32)
    homes[docs[is_home]] = leaves[is_home]
    again = np.flatnonzero(docs[1:] == docs[:-1])
    meetings = hierarchy.common_ancestors(leaves[again], leaves[again + 1])
    yield "homes", homes
    yield "guests", docs[~is_home]
    yield "guest_leaves", leaves[~is_home]
    yield "meetings", meetings
    yield "sizes", _counts(hierarchy, homes[index.live], leaves[~is_home], meetings)
    yield "members", docs[leaves.argsort(kind="stable")]
    yield "member_starts", offsets(np.bincount(leaves, minlength=len(hierarchy)))


def _counts(hierarchy: Hierarchy, homes: Ints, secondary_leaves: Ints, meetings: Ints) -> Ints:
    """A doc in two leaves counts in both, and is taken off once where their paths meet."""
    direct = np.bincount(homes, minlength=len(hierarchy))
    if len(secondary_leaves):
        direct += np.bincount(secondary_leaves, minlength=len(hierarchy))
        direct -= np.bincount(meetings, minlength=len(hierarchy))
    return hierarchy.totals(direct)
