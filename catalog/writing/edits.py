"""What staff can do to the topics."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from catalog.arrays import Ints
from catalog.errors import CatalogError
from catalog.ids import RECORD_IDS, TOPIC_IDS
from catalog.plugin.registry import DEFAULT_ALGORITHM
from catalog.reader import Reader
from catalog.store import edits, trees
from catalog.store.edits import Action, EditRow
from catalog.topics.building import Recipe
from catalog.topics.hiding import ask_first, hidden_above
from catalog.topics.layout import Layout
from catalog.topics.lookup import called, find, own_leaf, some
from catalog.topics.outline import ROOT
from catalog.topics.upkeep.changes import Edit
from catalog.topics.upkeep.editing import Edited
from catalog.writing import layouts
from catalog.writing.editor import Editor

LONGEST_NAME = 120


@dataclass(frozen=True)
class Outcome:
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
    _editing: Callable[[], AbstractContextManager[Editor]]

    def rename(self, id: str, name: str) -> Outcome:
        name = _tidy(name)
        with self._editing() as editor:
            tree = editor.snapshot.tree
            at = find(tree, id)
            if tree.labels[at] == name:
                raise CatalogError(f"{called(tree, at)} has that name already.")
            summary = f"Renamed {called(tree, at)} to “{name}”"
            return _mark(editor, EditRow("rename", int(tree.numbers[at]), summary, name))

    def hide(self, id: str) -> Outcome:
        """The public no longer sees the topic or its subtopics. Searches still find its records."""
        with self._editing() as editor:
            tree = editor.snapshot.tree
            at = find(tree, id)
            if tree.is_hidden[at]:
                raise CatalogError(f"{called(tree, at)} is hidden already.")
            return _mark(editor, EditRow("hide", int(tree.numbers[at]), f"Hid {called(tree, at)}"))

    def unhide(self, id: str) -> Outcome:
        with self._editing() as editor:
            tree = editor.snapshot.tree
            at = find(tree, id)
            topic, hiding = called(tree, at), hidden_above(tree, at)
            if hiding is None:
                raise CatalogError(f"{topic} is not hidden.")
            if hiding != at:
                raise CatalogError(f"{topic} is inside {called(tree, hiding)}. Unhide that first.")
            return _mark(editor, EditRow("show", int(tree.numbers[at]), f"Showed {topic}"))

    def merge(self, into: str, *ids: str, force: bool = False) -> Outcome:
        """The first topic takes in the others, whose ids then lead to it.

        `force` confirms that public topics are to go into a hidden one.
        """
        with self._editing() as editor:
            tree = editor.snapshot.tree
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
            return _take(editor, "merge", at, summary, tree.numbers[others].tolist())

    def move(self, to: str, *ids: str, force: bool = False) -> Outcome:
        """Give records a new home: a leaf, or "General" under a topic that has subtopics.

        `force` confirms that records of public topics are to go into a hidden one.
        """
        numbers = sorted(set(map(RECORD_IDS.number, ids)))
        if not numbers:
            raise CatalogError("Name one or more records to move.")
        with self._editing() as editor:
            tree, at = editor.snapshot.tree, find(editor.snapshot.tree, to)
            seats = tree.memberships(editor.snapshot.index)
            records, leaves, _ = seats[np.isin(seats[:, 0], numbers)].T
            if missing := set(numbers) - set(records.tolist()):
                raise RECORD_IDS.missing(RECORD_IDS.of(min(missing)))
            is_outside = ~tree.outline.holds(at, leaves)
            if not is_outside.any():
                there = f"{some(_ids(records))} {'are' if numbers[1:] else 'is'}"
                raise CatalogError(f"{there} in {called(tree, at)} already.")
            if not force:
                ask_first(tree, at, _ids(records[is_outside & tree.is_shown[leaves]]))
            summary = f"Moved {some(_ids(records[is_outside]))} to {called(tree, at)}"
            return _take(editor, "move", at, summary, numbers)

    def split(self, id: str, parts: int = 2, algorithm: str | None = None) -> Outcome:
        """Cluster the topic's own records into topics that take its place, with as many levels.

        The parts of a hidden topic are hidden. Hidden subtopics stay whole, beside the parts.
        """
        if parts < 2:
            raise CatalogError("A topic is split into two or more parts.")
        with self._editing() as editor:
            db, tree, live = editor.db, editor.snapshot.tree, layouts.live(editor.snapshot)
            at, outline = find(tree, id), tree.outline
            subtree = range(at, outline.ends[at])
            spared = outline.apart((t for t in subtree[1:] if tree.is_hidden[t]), len(subtree))
            below = sorted(set(subtree).difference(*(range(t, outline.ends[t]) for t in spared)))
            levels = max(len(outline.path(t)) for t in below) - len(outline.path(at)) + 1
            recipe = Recipe(algorithm or DEFAULT_ALGORITHM, parts, levels)
            records = live.homes[np.isin(live.homes[:, 1], below), 0]
            built = editor.build(recipe, records) if len(records) >= parts else Layout.bare()
            found = sum(t.parent == ROOT and t.kind == "topic" for t in built.topics)
            whole = f", apart from the hidden {some([called(tree, t) for t in spared])}"
            topic, but = called(tree, at), whole if spared else ""
            if found < 2:
                raise CatalogError(
                    f"The records of {topic} are too few or too alike to split{but}."
                )
            on_offer = {live.numbers[t] for t in (*below, -1)}
            built = layouts.numbered(built, [live], on_offer, trees.next_topic_number(db))
            trees.use_topic_numbers(db, max(built.numbers))
            named_from = editor.settings.public.signature
            stored = trees.add_tree(db, "parts", asdict(recipe), named_from, len(records))
            layouts.save(db, stored, built)
            summary = f"Split {topic} into {found} {'' if tree.is_shown[at] else 'hidden '}topics"
            taken = tuple(live.numbers[t] for t in spared)
            edit = EditRow("split", live.numbers[at], summary + but, taken=taken, parts=stored)
            return _make(editor, edit)

    def undo(self, edit: int | None = None) -> Outcome:
        """Take back the latest edit, or any other that no later edit rests on or overrides."""
        with self._editing() as editor:
            db = editor.db
            undone, had_lapsed = edits.find(db, edit), layouts.lapsed(db)
            if conflict := layouts.undo_conflict(db, undone):
                later = conflict.later
                raise CatalogError(
                    f"Edit {undone.number} cannot be undone, since edit {later.number}"
                    f" {conflict.reason}. Undo edit {later.number} first: {later.summary}."
                )
            # What is hidden decides what a later merge or split takes apart.
            reshapes = any(e.reshapes for e in edits.in_force(db) if e.number >= undone.number)
            edits.undo(db, undone)
            result = _reshaped(editor) if reshapes else editor.unmark()
            lapsed = layouts.newly_lapsed(db, had_lapsed, result)
            summary = f"Undone: {undone.summary}"
            return Outcome(undone.number, TOPIC_IDS.of(undone.topic), summary, lapsed)

    def history(self) -> list[Edit]:
        """Those that are not undone, oldest first."""
        with self._reading() as reader:
            return layouts.history(reader.db, layouts.lapsed(reader.db))


def _mark(editor: Editor, edit: EditRow) -> Outcome:
    editor.mark(edit)
    return Outcome(edits.add(editor.db, edit), TOPIC_IDS.of(edit.topic), edit.summary, lapsed=[])


def _take(editor: Editor, action: Action, at: int, summary: str, taken: Sequence[int]) -> Outcome:
    topic, spare = int(editor.snapshot.tree.numbers[at]), trees.next_topic_number(editor.db)
    trees.use_topic_numbers(editor.db, spare)
    return _make(editor, EditRow(action, topic, summary, "", tuple(taken), spare))


def _make(editor: Editor, edit: EditRow) -> Outcome:
    had_lapsed = layouts.lapsed(editor.db)
    number = edits.add(editor.db, edit)
    result = _reshaped(editor)
    if number in result.lapsed:
        raise CatalogError(f"Cannot {edit.action}: {result.lapsed[number]}.")
    lapsed = layouts.newly_lapsed(editor.db, had_lapsed, result)
    return Outcome(number, TOPIC_IDS.of(edit.topic), edit.summary, lapsed)


def _reshaped(editor: Editor) -> Edited:
    assert editor.tree_number
    return editor.reshape(editor.tree_number)


def _ids(records: Ints) -> list[str]:
    return list(map(RECORD_IDS.of, np.unique(records).tolist()))


def _tidy(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or any(
        unicodedata.category(c) in ("Cc", "Cs") for c in name
    ):
        raise CatalogError(f"A name has from 1 to {LONGEST_NAME} printable characters.")
    return name
