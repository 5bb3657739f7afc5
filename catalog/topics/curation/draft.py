"""`Draft`: a mutable tree that carries out staff edits (merge, split, move, rename, hide)."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from catalog.model.ids import TOPIC_IDS
from catalog.model.topics import EditRow, TopicRow
from catalog.support.arrays import Ints
from catalog.topics.assignments import Assignments
from catalog.topics.clustering import Clustering
from catalog.topics.hierarchy import MAX_DEPTH, ROOT
from catalog.topics.labels.topic_terms import KEYWORDS

SplitParts = Mapping[int | None, Clustering]
"""The stored tree of each split, by its tree number."""


class _InapplicableError(Exception):
    """An edit cannot be applied to this tree."""


class Draft:
    """Its rows refer to each other by topic number, not by position.

    Staff labels and hiding are kept by number too, so they reach a topic that a split brings in.
    """

    def __init__(self, base: Clustering, edits: Sequence[EditRow], parts: SplitParts) -> None:
        """`edits` only size the arrays. None of them is applied yet."""
        moved = [record for edit in edits if edit.action == "move" for record in edit.operands]
        highest = [int(tree.assignments.records.max(initial=0)) for tree in (base, *parts.values())]
        self.parts = parts
        self.rows: dict[int, TopicRow] = {ROOT: base.topics[ROOT]}
        self.children: dict[int, list[int]] = defaultdict(list)
        self.primary_leaves = np.zeros(max(moved + highest) + 1, np.int64)
        """By record number, the topic number of the primary leaf, or 0."""
        self.secondary = Assignments.empty()
        self.staff_labels: dict[int, str] = {}
        self.hidden: dict[int, int] = {}
        """Each hidden topic, and the edit that hides it."""
        self.merged: dict[int, int] = {}
        self.unsorted = base.numbers[-1]
        self._merged_rows: dict[int, list[TopicRow]] = {}
        """By topic, the topics merged into it whose labels and keywords it takes on."""
        self._targets: dict[int, list[int]] = {}
        """By edit, the topics that it has renamed, hidden or shown."""
        self._failures: dict[int, str] = {}
        self._graft(base, ROOT, 0, self.unsorted)
        self._attach(replace(base.topics[-1], parent=ROOT))
        self._stored_leaves = self.primary_leaves.copy()

    def apply(self, edit: EditRow) -> None:
        if not edit.reshapes:
            self._targets[edit.number] = [edit.topic]
        try:
            match edit.action:
                case "merge":
                    self._merge(edit.operands, edit.topic, edit.reserved_number)
                case "split":
                    self._split(edit)
                case "move":
                    self._move(edit.operands, edit.topic, edit.reserved_number)
                case "rename":
                    self.staff_labels[edit.topic] = edit.name
                case "hide":
                    self._hide(edit.topics, edit.number)
                case "show":
                    self.hidden.pop(edit.topic, None)
        except _InapplicableError as error:
            self._failures[edit.number] = str(error)

    def inapplicable(self) -> dict[int, str]:
        """By edit number, why the edit has no effect."""
        return self._failures | {
            edit: _absent_reason(topics[0])
            for edit, topics in self._targets.items()
            if self.rows.keys().isdisjoint(topics)
        }

    def clustering(self) -> Clustering:
        order, rows = self._subtree(ROOT), self._final_rows()
        position = {number: p for p, number in enumerate(order)}
        topics = [
            replace(
                row,
                parent=position.get(row.parent, -1),
                see_also=tuple(position[other] for other in row.see_also if other in position),
            )
            for row in map(rows.__getitem__, order)
        ]
        records = np.flatnonzero(self.primary_leaves)
        primary = Assignments.of(records, self.primary_leaves[records])
        return Clustering(topics, Assignments.concatenate([primary, self._effective_secondary()]))

    def equals(self, other: "Draft") -> bool:
        if not np.array_equal(self.primary_leaves, other.primary_leaves):
            return False
        if self._final_rows() != other._final_rows():
            return False
        a, b = self._effective_secondary(), other._effective_secondary()
        return np.array_equal(a.records, b.records) and np.array_equal(a.leaves, b.leaves)

    def records_in(self, topics: Iterable[int]) -> Ints:
        """The records whose primary leaf is in or below these topics. An absent topic has none."""
        below = [t for topic in topics if topic in self.rows for t in self._subtree(topic)]
        return np.flatnonzero(np.isin(self.primary_leaves, [t for t in below if t != ROOT]))

    def records_to_split(self, edit: EditRow) -> Ints:
        replaced = self._replaced_by(edit)
        intact = [t for topic in replaced for t in self._topmost(topic, self._kept_whole(edit))]
        return np.setdiff1d(self.records_in(replaced), self.records_in(intact))

    def _row(self, topic: int) -> TopicRow:
        if topic not in self.rows:
            raise _InapplicableError(_absent_reason(topic))
        return self.rows[topic]

    def _hide(self, topics: Sequence[int], edit: int) -> None:
        self.hidden |= dict.fromkeys(topics, edit)
        self._targets[edit] += topics

    def _merge(self, topics: Sequence[int], into: int, reserved_number: int) -> None:
        """Give the subtopics and the remaining records of `topics` to `into`."""
        present = [topic for topic in topics if topic in self.rows]
        for topic in present or topics:
            if topic in self._path(into):
                raise _InapplicableError(f"{TOPIC_IDS.of(into)} is inside {TOPIC_IDS.of(topic)}")
            levels = max(len(self._path(t)) for t in self._subtree(topic)) - len(self._path(topic))
            if len(self._path(into)) + levels > MAX_DEPTH:
                raise _InapplicableError(f"the tree would have more than {MAX_DEPTH} levels")

        pooled = [into]
        for topic in present:
            if topic in self.rows:
                pooled += self._dissolve(topic, into)
        leaf = self._general_leaf(into, reserved_number)
        self.primary_leaves[np.isin(self.primary_leaves, pooled)] = leaf
        leaves = np.where(np.isin(self.secondary.leaves, pooled), leaf, self.secondary.leaves)
        self.secondary = replace(self.secondary, leaves=leaves)

    def _move(self, records: Sequence[int], topic: int, reserved_number: int) -> None:
        below, moved = self._subtree(topic), np.array(records)
        outside = moved[~np.isin(self.primary_leaves[moved], below)]
        self.primary_leaves[outside] = self._general_leaf(topic, reserved_number)
        self.secondary = self.secondary.without_records(moved)

    def _split(self, edit: EditRow) -> None:
        """The parts take the topic's place, and keep their records whatever a new tree says.

        The parts of a hidden topic are hidden. Hidden subtopics stay whole, beside the parts.
        """
        parts, replaced = self.parts[edit.parts], self._replaced_by(edit)
        anchor = next(t for t in self._path((replaced or [edit.topic])[0]) if t in replaced)
        parent = self.rows[anchor].parent
        slot = sum(t not in replaced for t in takewhile(anchor.__ne__, self.children[parent]))
        hidden_by = self._hidden_by(edit.topic, parent)
        records = self.records_in(replaced)

        intact, kept_whole = [], self._kept_whole(edit).difference(replaced)
        for topic in replaced:
            if topic in self.rows and topic != self.unsorted:
                for subtopic in list(self._topmost(topic, kept_whole)):
                    self._reparent(subtopic, parent)
                    intact.append(subtopic)
                self._prune(topic)
        staying = self.records_in(intact)
        # A record that the parts lack is filed once, and then keeps its stored assignment.
        leaves = np.array(parts.numbers)[parts.hierarchy.is_leaf]
        leaving = np.setdiff1d(records[~np.isin(self.primary_leaves[records], leaves)], staying)
        self.primary_leaves[leaving] = self._stored_leaves[leaving]

        # A record that fits no part must not pass between hidden and public on its way to Unsorted.
        is_hidden = hidden_by or any(t in self.hidden for t in (self.unsorted, *self._path(parent)))
        outlier_leaf = int(leaves[0]) if is_hidden and anchor != self.unsorted else self.unsorted
        moving = parts.assignments.without_records(staying)
        self._graft(Clustering(parts.topics, moving), parent, slot, outlier_leaf)
        if hidden_by:
            if edit.topic != self.unsorted:
                self.hidden.pop(edit.topic, None)
            self._hide([row.number for row in parts.topics[1:-1] if row.parent == ROOT], hidden_by)

    def _replaced_by(self, split: EditRow) -> list[int]:
        """The topic, and those of its parts that a later tree has found by itself."""
        numbers = (split.topic, *self.parts[split.parts].numbers[1:-1])
        return [number for number in numbers if number in self.rows]

    def _kept_whole(self, split: EditRow) -> set[int]:
        """The topics that a split does not take apart: those hidden now, or when it was made."""
        return {*self.hidden, *split.operands}

    def _graft(self, tree: Clustering, parent: int, slot: int, outlier_leaf: int) -> None:
        """Insert a tree's topics among the children of `parent`, and assign its records.

        Its "Unsorted" is left out, and the records there go to `outlier_leaf`.
        """
        numbers = [parent, *tree.numbers[1:]]
        later = self.children[parent][slot:]
        del self.children[parent][slot:]
        for row in tree.topics[1:-1]:
            see_also = tuple(numbers[other] for other in row.see_also)
            self.rows[row.number] = replace(row, parent=numbers[row.parent], see_also=see_also)
            self.children[numbers[row.parent]].append(row.number)
        self.children[parent] += later
        primary = tree.assignments.primary()
        is_unsorted = primary.leaves == numbers[-1]
        self.primary_leaves[primary.records] = np.where(is_unsorted, outlier_leaf, primary.leaves)
        self.secondary = Assignments.concatenate([self.secondary, tree.assignments.secondary()])

    def _dissolve(self, topic: int, into: int) -> list[int]:
        """Remove a merged topic. Returns the removed topics, whose records need a new leaf."""
        gone = self.rows[topic]
        if (
            gone.kind == "topic"
            and into not in self._path(topic)
            and not self._hidden_by(topic, into)
        ):
            earlier = [] if topic in self.staff_labels else self._merged_rows.get(topic, [])
            self._merged_rows[into] = [*self._merged_rows.get(into, []), gone, *earlier]
        for child in list(self.children[topic]):
            if self.rows[child].kind == "topic" or child in self.hidden:
                self._reparent(child, into)
        dissolved = self._subtree(topic)
        self._prune(topic)
        self.merged |= dict.fromkeys(dissolved, into)
        return dissolved

    def _hidden_by(self, topic: int, parent: int) -> int | None:
        """The edit that hides the topic where it is, and would not reach it under `parent`."""
        path, shared = self._path(topic) if topic in self.rows else [topic], self._path(parent)
        return next(
            (self.hidden[t] for t in reversed(path) if t in self.hidden and t not in shared), None
        )

    def _reparent(self, topic: int, parent: int) -> None:
        """Move a topic, which stays hidden if it was. A "General" leaf becomes an ordinary one."""
        if hidden_by := self._hidden_by(topic, parent):
            self._hide([topic], hidden_by)
        self.children[self.rows[topic].parent].remove(topic)
        self._attach(replace(self.rows[topic], parent=parent, kind="topic"))

    def _final_rows(self) -> dict[int, TopicRow]:
        changed = self.rows.keys() & {*self.staff_labels, *self.hidden, *self._merged_rows}
        return self.rows | {topic: self._final_row(topic) for topic in changed}

    def _final_row(self, topic: int) -> TopicRow:
        """The topic's row with its staff label, merged labels and keywords, and hidden flag.

        A merged topic contributes only its staff label if it has one, and nothing if it is hidden.
        """
        row = self.rows[topic]
        if merged := [t for t in self._merged_rows.get(topic, []) if t.number not in self.hidden]:
            labels = [row.label, *(self.staff_labels.get(t.number, t.label) for t in merged)]
            sources = [row, *(t for t in merged if t.number not in self.staff_labels)]
            words = [w for t in sources for w in t.keywords[: max(1, KEYWORDS // len(sources))]]
            row = replace(
                row, label="; ".join(dict.fromkeys(labels)), keywords=tuple(dict.fromkeys(words))
            )
        return replace(
            row, label=self.staff_labels.get(topic, row.label), is_hidden=topic in self.hidden
        )

    def _effective_secondary(self) -> Assignments:
        """The secondary memberships in topics that still exist, other than the primary leaf."""
        records, leaves = self.secondary.records, self.secondary.leaves
        is_effective = (self.primary_leaves[records] != leaves) & np.isin(leaves, list(self.rows))
        return self.secondary.select(is_effective).sorted_unique()

    def _general_leaf(self, topic: int, reserved_number: int) -> int:
        """The topic if it is a leaf, or else its "General" leaf, which is added if missing."""
        if not self.children[topic]:
            return topic
        if self.rows[self.children[topic][-1]].kind != "general":
            self._attach(TopicRow(topic, reserved_number, "general", "General"))
        return self.children[topic][-1]

    def _attach(self, row: TopicRow) -> None:
        self.rows[row.number] = row
        self.children[row.parent].append(row.number)
        self.children[row.parent].sort(key=lambda child: self.rows[child].kind != "topic")

    def _prune(self, topic: int) -> None:
        self.children[self.rows[topic].parent].remove(topic)
        for number in self._subtree(topic):
            del self.rows[number], self.children[number]
            self._merged_rows.pop(number, None)

    def _path(self, topic: int) -> list[int]:
        return [*self._path(self._row(topic).parent), topic] if topic != ROOT else []

    def _subtree(self, topic: int) -> list[int]:
        """The topic and all below it, in pre-order."""
        number = self._row(topic).number
        return [number, *(t for child in self.children[topic] for t in self._subtree(child))]

    def _topmost(self, topic: int, wanted: Container[int]) -> Iterator[int]:
        """The wanted topics below this one that are not inside another."""
        for child in self.children[topic]:
            yield from [child] if child in wanted else self._topmost(child, wanted)


def _absent_reason(topic: int) -> str:
    return f"{TOPIC_IDS.of(topic)} is not in this tree"
