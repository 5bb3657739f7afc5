"""What staff can do to the topics."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

from catalog.errors import CatalogError
from catalog.ids import RECORD_IDS, TOPIC_IDS
from catalog.plugin.registry import DEFAULT_ALGORITHM
from catalog.reader import Reader
from catalog.store import edits, trees
from catalog.store.edits import Action, EditRow
from catalog.topics.building import Recipe
from catalog.topics.layout import Layout
from catalog.topics.outline import ROOT
from catalog.topics.tree import Tree
from catalog.topics.upkeep.changes import Edit
from catalog.topics.upkeep.editing import Edited
from catalog.writing import layouts
from catalog.writing.editor import Editor

LONGEST_NAME = 120
_LISTED = 5


@dataclass(frozen=True)
class Outcome:
    edit: int
    """The number by which the edit is undone."""
    summary: str
    lapsed: list[Edit]
    """Other edits that have lost their effect by it."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Edits:
    """`Catalog.edits`. Each one survives updates and clustering again, and can be undone."""

    _reading: Callable[[], AbstractContextManager[Reader]]
    _editing: Callable[[], AbstractContextManager[Editor]]

    def rename(self, id: str, name: str) -> Outcome:
        name = _tidy(name)
        with self._editing() as editor:
            summary = f"Renamed {_called(editor, id)} to “{name}”"
            return _mark(editor, EditRow("rename", TOPIC_IDS.number(id), summary, name))

    def hide(self, id: str) -> Outcome:
        """The public no longer sees the topic or its subtopics. Searches still find its records."""
        return self._set_hidden("hide", id, "Hid")

    def unhide(self, id: str) -> Outcome:
        return self._set_hidden("show", id, "Showed")

    def merge(self, into: str, *ids: str) -> Outcome:
        """The first topic takes in the others, whose ids then lead to it."""
        others = [id for id in dict.fromkeys(ids) if id != into]
        if not others:
            raise CatalogError("Name two or more different topics to merge.")
        with self._editing() as editor:
            merged = _some([_called(editor, id) for id in others])
            summary = f"Merged {merged} into {_called(editor, into)}"
            tree = editor.snapshot.tree
            if _kind(tree, into) != "topic" or "unsorted" in (_kind(tree, id) for id in others):
                raise CatalogError(
                    "Unsorted cannot be merged, and General only into a named topic."
                )
            return _take(editor, "merge", into, summary, list(map(TOPIC_IDS.number, others)))

    def move(self, to: str, *ids: str) -> Outcome:
        """Give records a new home: a leaf, or "General" under a topic that has subtopics."""
        numbers = sorted(set(map(RECORD_IDS.number, ids)))
        if not numbers:
            raise CatalogError("Name one or more records to move.")
        with self._editing() as editor:
            summary = f"Moved {_some(list(map(RECORD_IDS.of, numbers)))} to {_called(editor, to)}"
            index = editor.snapshot.index
            if missing := set(numbers) - set(index.numbers[index.docs_of(numbers)].tolist()):
                raise RECORD_IDS.missing(RECORD_IDS.of(min(missing)))
            return _take(editor, "move", to, summary, numbers)

    def split(self, id: str, parts: int = 2, algorithm: str | None = None) -> Outcome:
        """Cluster the topic's own records into topics that take its place, with as many levels."""
        if parts < 2:
            raise CatalogError("A topic is split into two or more parts.")
        with self._editing() as editor:
            called, db = _called(editor, id), editor.db
            tree, live = editor.snapshot.tree, layouts.live(editor.snapshot)
            at = tree.position(id, hidden=True)
            below = range(at, tree.outline.ends[at])
            levels = max(len(tree.outline.path(t)) for t in below) - len(tree.outline.path(at)) + 1
            recipe = Recipe(algorithm or DEFAULT_ALGORITHM, parts, levels)
            records = live.homes[tree.outline.holds(at, live.homes[:, 1]), 0]
            built = editor.build(recipe, records) if len(records) >= parts else Layout.bare()
            found = sum(t.parent == ROOT and t.kind == "topic" for t in built.topics)
            if found < 2:
                raise CatalogError(f"The records of {called} are too few or too alike to split.")
            on_offer = {live.numbers[t] for t in below}
            built = layouts.numbered(built, [live], on_offer, trees.next_topic_number(db))
            trees.use_topic_numbers(db, max(built.numbers))
            named_from = editor.settings.public.signature
            stored = trees.add_tree(db, "parts", asdict(recipe), named_from, len(records))
            layouts.save(db, stored, built)
            summary = f"Split {called} into {found} topics"
            return _make(editor, EditRow("split", live.numbers[at], summary, parts=stored))

    def undo(self, edit: int | None = None) -> Outcome:
        """Take back the latest edit, or any other by its number."""
        with self._editing() as editor:
            had_lapsed = layouts.lapsed(editor.db)
            undone = edits.undo(editor.db, edit)
            result = _reshaped(editor) if undone.reshapes else editor.unmark()
            lapsed = layouts.newly_lapsed(editor.db, had_lapsed, result)
            return Outcome(undone.number, f"Undone: {undone.summary}", lapsed)

    def history(self) -> list[Edit]:
        """Those that are not undone, oldest first."""
        with self._reading() as reader:
            return layouts.history(reader.db, layouts.lapsed(reader.db))

    def _set_hidden(self, action: Action, id: str, verb: str) -> Outcome:
        with self._editing() as editor:
            summary, tree = f"{verb} {_called(editor, id)}", editor.snapshot.tree
            if tree.is_hidden[tree.position(id, hidden=True)] == (action == "hide"):
                state = "hidden already" if action == "hide" else "not itself hidden"
                raise CatalogError(f"{_called(editor, id)} is {state}.")
            return _mark(editor, EditRow(action, TOPIC_IDS.number(id), summary))


def _mark(editor: Editor, edit: EditRow) -> Outcome:
    editor.mark(edit)
    return Outcome(edits.add(editor.db, edit), edit.summary, lapsed=[])


def _take(editor: Editor, action: Action, id: str, summary: str, taken: Sequence[int]) -> Outcome:
    spare = trees.next_topic_number(editor.db)
    trees.use_topic_numbers(editor.db, spare)
    return _make(editor, EditRow(action, TOPIC_IDS.number(id), summary, "", tuple(taken), spare))


def _make(editor: Editor, edit: EditRow) -> Outcome:
    had_lapsed = layouts.lapsed(editor.db)
    number = edits.add(editor.db, edit)
    result = _reshaped(editor)
    if number in result.lapsed:
        raise CatalogError(f"Cannot {edit.action}: {result.lapsed[number]}.")
    return Outcome(number, edit.summary, layouts.newly_lapsed(editor.db, had_lapsed, result))


def _reshaped(editor: Editor) -> Edited:
    assert editor.tree_number
    return editor.reshape(editor.tree_number)


def _called(editor: Editor, id: str) -> str:
    tree = editor.snapshot.tree
    return f"“{tree.labels[tree.position(id, hidden=True)]}” ({id})"


def _kind(tree: Tree, id: str) -> str:
    return tree.kind(tree.position(id, hidden=True))


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _tidy(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or any(
        unicodedata.category(c) in ("Cc", "Cs") for c in name
    ):
        raise CatalogError(f"A name has from 1 to {LONGEST_NAME} printable characters.")
    return name
