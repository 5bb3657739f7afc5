"""A tree while edits are being applied to it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from catalog.model.ids import TOPIC_IDS
from catalog.model.topics import EditRow, TopicRow
from catalog.support.arrays import Ints
from catalog.topics.clustering import Clustering
from catalog.topics.hierarchy import MAX_DEPTH, ROOT
from catalog.topics.labels.keywords import KEYWORDS

Parts = Mapping[int | None, Clustering]
"""The stored tree of each split, by its number."""


class _LapseError(Exception):
    """An edit does not fit this tree."""


class Draft:
    """Its rows refer to each other by number, not by position.

    Staff names and hiding are kept by number too, so they reach a topic that a split brings in.
    """

    def __init__(self, base: Clustering, edits: Sequence[EditRow], parts: Parts) -> None:
        """With room for the records of `edits`, none of which is applied yet."""
        moved = [record for edit in edits if edit.action == "move" for record in edit.taken]
        seated = [int(layout.seats[:, 0].max(initial=0)) for layout in (base, *parts.values())]
        self.parts = parts
        self.rows: dict[int, TopicRow] = {ROOT: base.topics[ROOT]}
        self.children: dict[int, list[int]] = defaultdict(list)
        self.homes = np.zeros(max(moved + seated) + 1, np.int64)
        """By record number, a topic's number or 0."""
        self.guests = np.zeros((0, 2), np.int64)
        self.names: dict[int, str] = {}
        self.hidden: dict[int, int] = {}
        """Each hidden topic, and the edit that hides it."""
        self.merged: dict[int, int] = {}
        self.unsorted = base.numbers[-1]
        self._joined: dict[int, list[TopicRow]] = {}
        """The topics, merged into this one, whose labels and keywords it takes on."""
        self._marked: dict[int, list[int]] = {}
        """By edit, the topics that it has renamed, hidden or shown."""
        self._refused: dict[int, str] = {}
        self._graft(base, ROOT, 0, self.unsorted)
        self._attach(replace(base.topics[-1], parent=ROOT))
        self._stored_homes = self.homes.copy()

    def apply(self, edit: EditRow) -> None:
        if not edit.reshapes:
            self._marked[edit.number] = [edit.topic]
        try:
            match edit.action:
                case "merge":
                    self._merge(edit.taken, edit.topic, edit.spare)
                case "split":
                    self._split(edit)
                case "move":
                    self._move(edit.taken, edit.topic, edit.spare)
                case "rename":
                    self.names[edit.topic] = edit.name
                case "hide":
                    self._hide(edit.topics, edit.number)
                case "show":
                    self.hidden.pop(edit.topic, None)
        except _LapseError as lapse:
            self._refused[edit.number] = str(lapse)

    def lapsed(self) -> dict[int, str]:
        """By the edit's number, why it has no effect."""
        return self._refused | {
            edit: _absent(topics[0])
            for edit, topics in self._marked.items()
            if self.rows.keys().isdisjoint(topics)
        }

    def layout(self) -> Clustering:
        order, rows = self._below(ROOT), self._finished_rows()
        position = {number: at for at, number in enumerate(order)}
        topics = [
            replace(
                row,
                parent=position.get(row.parent, -1),
                see_also=tuple(position[other] for other in row.see_also if other in position),
            )
            for row in map(rows.__getitem__, order)
        ]
        records, guests = np.flatnonzero(self.homes), self._distinct_guests()
        seats = (
            np.column_stack([records, self.homes[records], np.ones_like(records)]),
            np.column_stack([guests, np.zeros(len(guests), np.int64)]),
        )
        return Clustering(topics, np.vstack(seats))

    def equals(self, other: "Draft") -> bool:
        return (
            np.array_equal(self.homes, other.homes)
            and self._finished_rows() == other._finished_rows()
            and np.array_equal(self._distinct_guests(), other._distinct_guests())
        )

    def records_in(self, topics: Iterable[int]) -> Ints:
        """Those at home in or below any of these topics. A topic that is absent has none."""
        below = [t for topic in topics if topic in self.rows for t in self._below(topic)]
        return np.flatnonzero(np.isin(self.homes, [t for t in below if t != ROOT]))

    def records_to_split(self, edit: EditRow) -> Ints:
        replaced = self._replaced_by(edit)
        spared = [t for topic in replaced for t in self._topmost(topic, self._sparing(edit))]
        return np.setdiff1d(self.records_in(replaced), self.records_in(spared))

    def _row(self, topic: int) -> TopicRow:
        if topic not in self.rows:
            raise _LapseError(_absent(topic))
        return self.rows[topic]

    def _hide(self, topics: Sequence[int], edit: int) -> None:
        self.hidden |= dict.fromkeys(topics, edit)
        self._marked[edit] += topics

    def _merge(self, topics: Sequence[int], into: int, spare: int) -> None:
        """Their subtopics become those of `into`, and their own records its own."""
        present = [topic for topic in topics if topic in self.rows]
        for topic in present or topics:
            if topic in self._path(into):
                raise _LapseError(f"{TOPIC_IDS.of(into)} is inside {TOPIC_IDS.of(topic)}")
            levels = max(len(self._path(t)) for t in self._below(topic)) - len(self._path(topic))
            if len(self._path(into)) + levels > MAX_DEPTH:
                raise _LapseError(f"the tree would have more than {MAX_DEPTH} levels")

        pooled = [into]
        for topic in present:
            if topic in self.rows:
                pooled += self._dissolve(topic, into)
        leaf = self._own_leaf(into, spare)
        self.homes[np.isin(self.homes, pooled)] = leaf
        self.guests[np.isin(self.guests[:, 1], pooled), 1] = leaf

    def _move(self, records: Sequence[int], topic: int, spare: int) -> None:
        below, movers = self._below(topic), np.array(records)
        self.homes[movers[~np.isin(self.homes[movers], below)]] = self._own_leaf(topic, spare)
        self.guests = self.guests[~np.isin(self.guests[:, 0], movers)]

    def _split(self, edit: EditRow) -> None:
        """The parts take the topic's place, and keep their records whatever a new tree says.

        The parts of a hidden topic are hidden. Hidden subtopics stay whole, beside the parts.
        """
        parts, replaced = self.parts[edit.parts], self._replaced_by(edit)
        anchor = next(t for t in self._path((replaced or [edit.topic])[0]) if t in replaced)
        parent = self.rows[anchor].parent
        place = sum(t not in replaced for t in takewhile(anchor.__ne__, self.children[parent]))
        hiding = self._hiding(edit.topic, parent)
        records = self.records_in(replaced)

        spared, sparing = [], self._sparing(edit).difference(replaced)
        for topic in replaced:
            if topic in self.rows and topic != self.unsorted:
                for subtopic in list(self._topmost(topic, sparing)):
                    self._reparent(subtopic, parent)
                    spared.append(subtopic)
                self._prune(topic)
        staying = self.records_in(spared)
        # A record that the parts do not know is filed once, and its stored seat says where.
        leaves = np.array(parts.numbers)[parts.hierarchy.is_leaf]
        leaving = np.setdiff1d(records[~np.isin(self.homes[records], leaves)], staying)
        self.homes[leaving] = self._stored_homes[leaving]

        # A record that fits no part must not pass between hidden and public on its way to Unsorted.
        is_apart = hiding or any(t in self.hidden for t in (self.unsorted, *self._path(parent)))
        outliers = int(leaves[0]) if is_apart and anchor != self.unsorted else self.unsorted
        moving = parts.seats[~np.isin(parts.seats[:, 0], staying)]
        self._graft(Clustering(parts.topics, moving), parent, place, outliers)
        if hiding:
            if edit.topic != self.unsorted:
                self.hidden.pop(edit.topic, None)
            self._hide([row.number for row in parts.topics[1:-1] if row.parent == ROOT], hiding)

    def _replaced_by(self, split: EditRow) -> list[int]:
        """The topic, and those of its parts that a later tree has found by itself."""
        numbers = (split.topic, *self.parts[split.parts].numbers[1:-1])
        return [number for number in numbers if number in self.rows]

    def _sparing(self, split: EditRow) -> set[int]:
        return {*self.hidden, *split.taken}

    def _graft(self, tree: Clustering, parent: int, place: int, outliers: int) -> None:
        """Put all of a tree but its "Unsorted" among a topic's children, and seat its records."""
        numbers = [parent, *tree.numbers[1:]]
        later = self.children[parent][place:]
        del self.children[parent][place:]
        for row in tree.topics[1:-1]:
            see_also = tuple(numbers[other] for other in row.see_also)
            self.rows[row.number] = replace(row, parent=numbers[row.parent], see_also=see_also)
            self.children[numbers[row.parent]].append(row.number)
        self.children[parent] += later
        homes, guests = (tree.seats[tree.seats[:, 2] == is_home, :2] for is_home in (1, 0))
        self.homes[homes[:, 0]] = np.where(homes[:, 1] == numbers[-1], outliers, homes[:, 1])
        self.guests = np.vstack([self.guests, guests])

    def _dissolve(self, topic: int, into: int) -> list[int]:
        """Returns the topics whose records now need a leaf."""
        gone = self.rows[topic]
        if gone.kind == "topic" and into not in self._path(topic) and not self._hiding(topic, into):
            earlier = [] if topic in self.names else self._joined.get(topic, [])
            self._joined[into] = [*self._joined.get(into, []), gone, *earlier]
        for child in list(self.children[topic]):
            if self.rows[child].kind == "topic" or child in self.hidden:
                self._reparent(child, into)
        dissolved = self._below(topic)
        self._prune(topic)
        self.merged |= dict.fromkeys(dissolved, into)
        return dissolved

    def _hiding(self, topic: int, parent: int) -> int | None:
        """The edit that hides the topic where it is, and would not reach it under `parent`."""
        path, shared = self._path(topic) if topic in self.rows else [topic], self._path(parent)
        return next(
            (self.hidden[t] for t in reversed(path) if t in self.hidden and t not in shared), None
        )

    def _reparent(self, topic: int, parent: int) -> None:
        """It stays hidden if it was. A "General" leaf becomes a topic in its own right."""
        if hiding := self._hiding(topic, parent):
            self._hide([topic], hiding)
        self.children[self.rows[topic].parent].remove(topic)
        self._attach(replace(self.rows[topic], parent=parent, kind="topic"))

    def _finished_rows(self) -> dict[int, TopicRow]:
        changed = self.rows.keys() & {*self.names, *self.hidden, *self._joined}
        return self.rows | {topic: self._finished(topic) for topic in changed}

    def _finished(self, topic: int) -> TopicRow:
        """A merged topic lends its staff name alone if it has one, and nothing if it is hidden."""
        row = self.rows[topic]
        if joined := [t for t in self._joined.get(topic, []) if t.number not in self.hidden]:
            labels = [row.label, *(self.names.get(t.number, t.label) for t in joined)]
            lenders = [row, *(t for t in joined if t.number not in self.names)]
            words = [w for t in lenders for w in t.keywords[: max(1, KEYWORDS // len(lenders))]]
            row = replace(
                row, label="; ".join(dict.fromkeys(labels)), keywords=tuple(dict.fromkeys(words))
            )
        return replace(row, label=self.names.get(topic, row.label), is_hidden=topic in self.hidden)

    def _distinct_guests(self) -> Ints:
        records, topics = self.guests.T
        counts = (self.homes[records] != topics) & np.isin(topics, list(self.rows))
        return np.unique(self.guests[counts], axis=0)

    def _own_leaf(self, topic: int, spare: int) -> int:
        """Where a topic keeps the records that are in none of its subtopics."""
        if not self.children[topic]:
            return topic
        if self.rows[self.children[topic][-1]].kind != "general":
            self._attach(TopicRow(topic, spare, "general", "General"))
        return self.children[topic][-1]

    def _attach(self, row: TopicRow) -> None:
        self.rows[row.number] = row
        self.children[row.parent].append(row.number)
        self.children[row.parent].sort(key=lambda child: self.rows[child].kind != "topic")

    def _prune(self, topic: int) -> None:
        self.children[self.rows[topic].parent].remove(topic)
        for number in self._below(topic):
            del self.rows[number], self.children[number]
            self._joined.pop(number, None)

    def _path(self, topic: int) -> list[int]:
        return [*self._path(self._row(topic).parent), topic] if topic != ROOT else []

    def _below(self, topic: int) -> list[int]:
        """The topic and all below it, in pre-order."""
        return [self._row(topic).number, *(t for c in self.children[topic] for t in self._below(c))]

    def _topmost(self, topic: int, wanted: Container[int]) -> Iterator[int]:
        """The wanted topics below this one that are not inside another."""
        for child in self.children[topic]:
            yield from [child] if child in wanted else self._topmost(child, wanted)


def _absent(topic: int) -> str:
    return f"{TOPIC_IDS.of(topic)} is not in this tree"
