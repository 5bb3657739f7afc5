"""What staff can do to the topics."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from catalog.errors import CatalogError
from catalog.model.ids import RECORD_IDS, TOPIC_IDS
from catalog.model.topics import EditAction, EditRow
from catalog.plugin.registry import DEFAULT_ALGORITHM
from catalog.reader import Reader
from catalog.store import edits, trees
from catalog.support.arrays import Ints
from catalog.topics.building.builder import Recipe
from catalog.topics.clustering import Clustering
from catalog.topics.curation.diff import Edit
from catalog.topics.curation.hiding import ask_first, hidden_above
from catalog.topics.curation.lookup import called, find, own_leaf, some
from catalog.topics.curation.replay import Replay
from catalog.topics.hierarchy import ROOT
from catalog.writing import clusterings
from catalog.writing.snapshot_writer import SnapshotWriter

LONGEST_NAME = 120


@dataclass(frozen=True)
class EditOutcome:
    edit: int
    """The number by which the edit is undone."""
    topic: str
    """The id of the topic that was edited, or that took in topics or records."""
    summary: str
    lapsed: list[Edit]
    """Other edits that have lost their effect by it."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Edits:
    """`Catalog.edits`. Each one survives updates and clustering again, and can be undone.

    A topic is given by its id or its name. An edit that would change nothing is refused.
    """

    _reading: Callable[[], AbstractContextManager[Reader]]
    _transaction: Callable[[], AbstractContextManager[SnapshotWriter]]

    def rename(self, id: str, name: str) -> EditOutcome:
        name = _tidy(name)
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            at = find(tree, id)
            if tree.labels[at] == name:
                raise CatalogError(f"{called(tree, at)} has that name already.")
            summary = f"Renamed {called(tree, at)} to “{name}”"
            return _mark(writer, EditRow("rename", int(tree.numbers[at]), summary, name))

    def hide(self, id: str) -> EditOutcome:
        """The public no longer sees the topic or its subtopics. Searches still find its records."""
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            at = find(tree, id)
            if tree.is_hidden[at]:
                raise CatalogError(f"{called(tree, at)} is hidden already.")
            return _mark(writer, EditRow("hide", int(tree.numbers[at]), f"Hid {called(tree, at)}"))

    def unhide(self, id: str) -> EditOutcome:
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            at = find(tree, id)
            topic, hiding = called(tree, at), hidden_above(tree, at)
            if hiding is None:
                raise CatalogError(f"{topic} is not hidden.")
            if hiding != at:
                raise CatalogError(f"{topic} is inside {called(tree, hiding)}. Unhide that first.")
            return _mark(writer, EditRow("show", int(tree.numbers[at]), f"Showed {topic}"))

    def merge(self, into: str, *ids: str, force: bool = False) -> EditOutcome:
        """The first topic takes in the others, whose ids then lead to it.

        `force` confirms that public topics are to go into a hidden one.
        """
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            at = find(tree, into)
            others = [other for other in dict.fromkeys(find(tree, id) for id in ids) if other != at]
            if not others:
                raise CatalogError("Name two or more different topics to merge.")
            if tree.kind(at) != "topic" or "unsorted" in map(tree.kind, others):
                raise CatalogError(
                    "Unsorted cannot be merged, and General only into a named topic."
                )
            if (leaf := own_leaf(tree, at)) in others:
                raise CatalogError(f"{called(tree, leaf)} is part of {called(tree, at)} already.")
            if not force:
                ask_first(tree, at, [called(tree, t) for t in others if tree.is_shown[t]])
            summary = f"Merged {some([called(tree, t) for t in others])} into {called(tree, at)}"
            return _take(writer, "merge", at, summary, tree.numbers[others].tolist())

    def move(self, to: str, *ids: str, force: bool = False) -> EditOutcome:
        """Give records a new home: a leaf, or "General" under a topic that has subtopics.

        `force` confirms that records of public topics are to go into a hidden one.
        """
        numbers = sorted(set(map(RECORD_IDS.number, ids)))
        if not numbers:
            raise CatalogError("Name one or more records to move.")
        with self._transaction() as writer:
            tree, at = writer.snapshot.tree, find(writer.snapshot.tree, to)
            seats = tree.memberships(writer.snapshot.index)
            records, leaves, _ = seats[np.isin(seats[:, 0], numbers)].T
            if missing := set(numbers) - set(records.tolist()):
                raise RECORD_IDS.missing(RECORD_IDS.of(min(missing)))
            is_outside = ~tree.hierarchy.holds(at, leaves)
            if not is_outside.any():
                there = f"{some(_ids(records))} {'are' if numbers[1:] else 'is'}"
                raise CatalogError(f"{there} in {called(tree, at)} already.")
            if not force:
                ask_first(tree, at, _ids(records[is_outside & tree.is_shown[leaves]]))
            summary = f"Moved {some(_ids(records[is_outside]))} to {called(tree, at)}"
            return _take(writer, "move", at, summary, numbers)

    def split(self, id: str, parts: int = 2, algorithm: str | None = None) -> EditOutcome:
        """Cluster the topic's own records into topics that take its place, with as many levels.

        The parts of a hidden topic are hidden. Hidden subtopics stay whole, beside the parts.
        """
        if parts < 2:
            raise CatalogError("A topic is split into two or more parts.")
        with self._transaction() as writer:
            db, tree, live = writer.db, writer.snapshot.tree, clusterings.live(writer.snapshot)
            at, hierarchy = find(tree, id), tree.hierarchy
            subtree = range(at, hierarchy.ends[at])
            spared = hierarchy.apart((t for t in subtree[1:] if tree.is_hidden[t]), len(subtree))
            below = sorted(set(subtree).difference(*(range(t, hierarchy.ends[t]) for t in spared)))
            levels = max(len(hierarchy.path(t)) for t in below) - len(hierarchy.path(at)) + 1
            recipe = Recipe(algorithm or DEFAULT_ALGORITHM, parts, levels)
            records = live.homes[np.isin(live.homes[:, 1], below), 0]
            built = writer.build(recipe, records) if len(records) >= parts else Clustering.bare()
            found = sum(t.parent == ROOT and t.kind == "topic" for t in built.topics)
            whole = f", apart from the hidden {some([called(tree, t) for t in spared])}"
            topic, but = called(tree, at), whole if spared else ""
            if found < 2:
                raise CatalogError(
                    f"The records of {topic} are too few or too alike to split{but}."
                )
            on_offer = {live.numbers[t] for t in (*below, -1)}
            built = clusterings.numbered(built, [live], on_offer, trees.next_topic_number(db))
            trees.use_topic_numbers(db, max(built.numbers))
            named_from = writer.settings.public.signature
            stored = trees.add_tree(db, "parts", asdict(recipe), named_from, len(records))
            clusterings.save(db, stored, built)
            summary = f"Split {topic} into {found} {'' if tree.is_shown[at] else 'hidden '}topics"
            taken = tuple(live.numbers[t] for t in spared)
            edit = EditRow("split", live.numbers[at], summary + but, taken=taken, parts=stored)
            return _make(writer, edit)

    def undo(self, edit: int | None = None) -> EditOutcome:
        """Take back the latest edit, or any other that no later edit rests on or overrides."""
        with self._transaction() as writer:
            db = writer.db
            undone, had_lapsed = edits.find(db, edit), clusterings.lapsed(db)
            if conflict := clusterings.undo_conflict(db, undone):
                later = conflict.later
                raise CatalogError(
                    f"Edit {undone.number} cannot be undone, since edit {later.number}"
                    f" {conflict.reason}. Undo edit {later.number} first: {later.summary}."
                )
            # What is hidden decides what a later merge or split takes apart.
            reshapes = any(e.reshapes for e in edits.in_force(db) if e.number >= undone.number)
            edits.undo(db, undone)
            result = _reshaped(writer) if reshapes else writer.unmark()
            lapsed = clusterings.newly_lapsed(db, had_lapsed, result)
            summary = f"Undone: {undone.summary}"
            return EditOutcome(undone.number, TOPIC_IDS.of(undone.topic), summary, lapsed)

    def history(self) -> list[Edit]:
        """Those that are not undone, oldest first."""
        with self._reading() as reader:
            return clusterings.history(reader.db, clusterings.lapsed(reader.db))


def _mark(writer: SnapshotWriter, edit: EditRow) -> EditOutcome:
    writer.mark(edit)
    return EditOutcome(
        edits.add(writer.db, edit), TOPIC_IDS.of(edit.topic), edit.summary, lapsed=[]
    )


def _take(
    writer: SnapshotWriter, action: EditAction, at: int, summary: str, taken: Sequence[int]
) -> EditOutcome:
    topic, spare = int(writer.snapshot.tree.numbers[at]), trees.next_topic_number(writer.db)
    trees.use_topic_numbers(writer.db, spare)
    return _make(writer, EditRow(action, topic, summary, "", tuple(taken), spare))


def _make(writer: SnapshotWriter, edit: EditRow) -> EditOutcome:
    had_lapsed = clusterings.lapsed(writer.db)
    number = edits.add(writer.db, edit)
    result = _reshaped(writer)
    if number in result.lapsed:
        raise CatalogError(f"Cannot {edit.action}: {result.lapsed[number]}.")
    lapsed = clusterings.newly_lapsed(writer.db, had_lapsed, result)
    return EditOutcome(number, TOPIC_IDS.of(edit.topic), edit.summary, lapsed)


def _reshaped(writer: SnapshotWriter) -> Replay:
    assert writer.tree_number
    return writer.reshape(writer.tree_number)


def _ids(records: Ints) -> list[str]:
    return list(map(RECORD_IDS.of, np.unique(records).tolist()))


def _tidy(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or any(
        unicodedata.category(c) in ("Cc", "Cs") for c in name
    ):
        raise CatalogError(f"A name has from 1 to {LONGEST_NAME} printable characters.")
    return name
