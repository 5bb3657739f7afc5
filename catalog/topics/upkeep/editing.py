"""Replays the staff's edits on a tree as its algorithm made it.

The tree itself is never changed. So any edit can be undone by leaving it out, and is carried
over to a new tree by replaying it there.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from catalog.ids import TOPIC_IDS
from catalog.store.edits import EditRow
from catalog.store.trees import TopicRow
from catalog.topics.layout import Layout
from catalog.topics.outline import MAX_DEPTH, ROOT

_KEYWORDS_OF_EACH = 6

Parts = Mapping[int | None, Layout]
"""The stored tree of each split, by its number."""


@dataclass(frozen=True, eq=False)
class Edited:
    layout: Layout
    lapsed: Mapping[int, str] = field(default_factory=dict)
    """By the edit's number, why it cannot be carried out on this tree."""
    merged: Mapping[int, int] = field(default_factory=dict)
    """Each topic that was merged away, and the one that took it in."""


class _LapseError(Exception):
    """An edit does not fit this tree."""


def replay(base: Layout, edits: Sequence[EditRow], parts: Parts) -> Edited:
    if not edits:
        return Edited(base)
    draft, lapsed = _replayed(base, edits, parts)
    return Edited(draft.layout(), lapsed, draft.merged)


def lapses(base: Layout, edits: Sequence[EditRow], parts: Parts) -> Mapping[int, str]:
    """The `lapsed` of a replay, without the work of laying out its tree."""
    return _replayed(base, edits, parts)[1]


def marked(topic: TopicRow, edit: EditRow) -> TopicRow:
    """After an edit that does not reshape the tree."""
    if edit.action == "rename":
        return replace(topic, label=edit.name)
    return replace(topic, is_hidden=edit.action == "hide")


def _replayed(
    base: Layout, edits: Sequence[EditRow], parts: Parts
) -> tuple["_Draft", dict[int, str]]:
    moved = [record for edit in edits if edit.action == "move" for record in edit.taken]
    seated = [int(layout.seats[:, 0].max(initial=0)) for layout in (base, *parts.values())]
    draft, lapsed = _Draft(base, max(moved + seated)), {}
    # Names come last, so that they reach the topics that a split brings in.
    for edit in sorted(edits, key=lambda edit: not edit.reshapes):
        try:
            match edit.action:
                case "merge":
                    draft.merge(edit.taken, edit.topic, edit.spare)
                case "split":
                    draft.split(edit.topic, parts[edit.parts])
                case "move":
                    draft.move(edit.taken, edit.topic, edit.spare)
                case _:
                    draft.rows[edit.topic] = marked(draft.row(edit.topic), edit)
        except _LapseError as lapse:
            lapsed[edit.number] = str(lapse)
    return draft, lapsed


class _Draft:
    """A tree that is easy to change. Its rows refer to each other by number, not by position."""

    def __init__(self, base: Layout, last_record: int) -> None:
        self.rows: dict[int, TopicRow] = {ROOT: base.topics[ROOT]}
        self.children: dict[int, list[int]] = defaultdict(list)
        self.homes = np.zeros(last_record + 1, np.int64)
        """By record number, a topic's number or 0."""
        self.guests = np.zeros((0, 2), np.int64)
        self.merged: dict[int, int] = {}
        self.unsorted = base.numbers[-1]
        self._graft(base, ROOT, 0)
        self._attach(replace(base.topics[-1], parent=ROOT))

    def row(self, topic: int) -> TopicRow:
        if topic not in self.rows:
            raise _LapseError(f"{TOPIC_IDS.of(topic)} is not in this tree")
        return self.rows[topic]

    def merge(self, topics: Sequence[int], into: int, spare: int) -> None:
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

    def move(self, records: Sequence[int], topic: int, spare: int) -> None:
        below, movers = self._below(topic), np.array(records)
        self.homes[movers[~np.isin(self.homes[movers], below)]] = self._own_leaf(topic, spare)
        self.guests = self.guests[~np.isin(self.guests[:, 0], movers)]

    def split(self, topic: int, parts: Layout) -> None:
        """The parts take the topic's place, and keep their records whatever a new tree says.

        A later tree may have found some of the parts by itself. They make way too.
        """
        rivals = [number for number in (topic, *parts.numbers[1:-1]) if number in self.rows]
        anchor = next(t for t in self._path(rivals[0] if rivals else topic) if t in rivals)
        parent = self.rows[anchor].parent
        place = sum(t not in rivals for t in takewhile(anchor.__ne__, self.children[parent]))
        for rival in rivals:
            if rival in self.rows and rival != self.unsorted:
                self._prune(rival)
        self._graft(parts, parent, place)

    def layout(self) -> Layout:
        order = self._below(ROOT)
        position = {number: at for at, number in enumerate(order)}
        topics = [
            replace(
                row,
                parent=position.get(row.parent, -1),
                see_also=tuple(position[other] for other in row.see_also if other in position),
            )
            for row in map(self.rows.__getitem__, order)
        ]
        records = np.flatnonzero(self.homes)
        guests = np.unique(self.guests[self.homes[self.guests[:, 0]] != self.guests[:, 1]], axis=0)
        seats = (
            np.column_stack([records, self.homes[records], np.ones_like(records)]),
            np.column_stack([guests, np.zeros(len(guests), np.int64)]),
        )
        return Layout(topics, np.vstack(seats))

    def _graft(self, tree: Layout, parent: int, place: int) -> None:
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
        self.homes[homes[:, 0]] = np.where(homes[:, 1] == numbers[-1], self.unsorted, homes[:, 1])
        self.guests = np.vstack([self.guests, guests])

    def _dissolve(self, topic: int, into: int) -> list[int]:
        """Returns the topics whose records now need a leaf."""
        gone, kept = self.rows[topic], self.rows[into]
        if gone.kind == "topic" and into not in self._path(topic):
            words = kept.keywords[:_KEYWORDS_OF_EACH] + gone.keywords[:_KEYWORDS_OF_EACH]
            label = "; ".join(dict.fromkeys([*kept.label.split("; "), gone.label]))
            self.rows[into] = replace(kept, label=label, keywords=tuple(dict.fromkeys(words)))
        for child in list(self.children[topic]):
            if self.rows[child].kind == "topic":
                self.children[topic].remove(child)
                self._attach(replace(self.rows[child], parent=into))
        dissolved = self._below(topic)
        self._prune(topic)
        self.merged |= dict.fromkeys(dissolved, into)
        return dissolved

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

    def _path(self, topic: int) -> list[int]:
        return [*self._path(self.row(topic).parent), topic] if topic != ROOT else []

    def _below(self, topic: int) -> list[int]:
        """The topic and all below it, in pre-order."""
        return [self.row(topic).number, *(t for c in self.children[topic] for t in self._below(c))]
