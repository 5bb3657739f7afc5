"""`Catalog.edits`: validates and logs staff edits to topics, and publishes the edited tree."""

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
from catalog.store import edit_log, trees
from catalog.store.database import Database
from catalog.support.arrays import Ints
from catalog.topics.building.builder import Recipe
from catalog.topics.clustering import Clustering
from catalog.topics.curation.diff import Edit
from catalog.topics.curation.hiding import check_destination_visible, hidden_ancestor
from catalog.topics.curation.lookup import describe_topic, find_topic, general_leaf, short_list
from catalog.topics.curation.replay import Replay
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import Tree
from catalog.writing import clusterings
from catalog.writing.snapshot_writer import SnapshotWriter

_MAX_LABEL_LENGTH = 120


@dataclass(frozen=True)
class EditOutcome:
    """The result of making or undoing an edit.

    Attributes:
        edit: The number by which the edit is undone.
        topic: The id of the topic that was edited, or that took in topics or records.
        summary: What was done, for showing to staff.
        lapsed: Other edits that this one has made inapplicable.
    """

    edit: int
    topic: str
    summary: str
    lapsed: list[Edit]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Edits:
    """Staff edits to the topics of a catalog. Get it as `Catalog.edits`.

    Each edit is published at once, survives updates and clustering again, and can be undone.
    Every method but `history` returns an `EditOutcome`, or raises and changes nothing.

    A topic is given by its id or its label, in any case. An unknown one raises `NotFoundError`,
    and a label that several topics have raises `CatalogError`.
    """

    _database: Database
    _transaction: Callable[[], AbstractContextManager[SnapshotWriter]]

    def rename(self, id: str, name: str) -> EditOutcome:
        """Give a topic a label that replaces the generated one.

        Args:
            id: The topic.
            name: From 1 to 120 printable characters.

        Raises:
            CatalogError: The name is invalid, or the topic has it already.
        """
        name = _clean_label(name)
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            position = find_topic(tree, id)
            if tree.labels[position] == name:
                raise CatalogError(f"{describe_topic(tree, position)} has that name already.")
            summary = f"Renamed {describe_topic(tree, position)} to “{name}”"
            return _add_display_edit(
                writer, EditRow("rename", int(tree.numbers[position]), summary, name)
            )

    def hide(self, id: str) -> EditOutcome:
        """Hide a topic and its subtopics from the public. Searches still find its records.

        Raises:
            CatalogError: It is hidden already.
        """
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            position = find_topic(tree, id)
            if tree.is_hidden[position]:
                raise CatalogError(f"{describe_topic(tree, position)} is hidden already.")
            summary = f"Hid {describe_topic(tree, position)}"
            return _add_display_edit(writer, EditRow("hide", int(tree.numbers[position]), summary))

    def unhide(self, id: str) -> EditOutcome:
        """Show a hidden topic to the public again.

        Raises:
            CatalogError: It is not hidden, or it is inside another hidden topic.
        """
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            position = find_topic(tree, id)
            topic, hiding = describe_topic(tree, position), hidden_ancestor(tree, position)
            if hiding is None:
                raise CatalogError(f"{topic} is not hidden.")
            if hiding != position:
                raise CatalogError(
                    f"{topic} is inside {describe_topic(tree, hiding)}. Unhide that first."
                )
            summary = f"Showed {topic}"
            return _add_display_edit(writer, EditRow("show", int(tree.numbers[position]), summary))

    def merge(self, into: str, *ids: str, force: bool = False) -> EditOutcome:
        """Merge topics into one, which takes their records and subtopics.

        Args:
            into: The topic that remains.
            ids: The topics to merge into it. Their ids then redirect to it.
            force: Confirms that public topics are to go into a hidden one.

        Raises:
            HidingError: Public topics would be hidden, and `force` is not given.
            CatalogError: There is nothing to merge, a topic is "Unsorted", `into` is "General"
                or inside one of the others, or the tree would be too deep.
        """
        with self._transaction() as writer:
            tree = writer.snapshot.tree
            position = find_topic(tree, into)
            given = dict.fromkeys(find_topic(tree, id) for id in ids)
            others = [other for other in given if other != position]
            if not others:
                raise CatalogError("Name two or more different topics to merge.")
            if tree.kind(position) != "topic" or "unsorted" in map(tree.kind, others):
                raise CatalogError(
                    "Unsorted cannot be merged, and General only into a named topic."
                )
            topic = describe_topic(tree, position)
            if (leaf := general_leaf(tree, position)) in others:
                raise CatalogError(f"{describe_topic(tree, leaf)} is part of {topic} already.")
            if not force:
                check_destination_visible(
                    tree, position, [describe_topic(tree, t) for t in others if tree.is_shown[t]]
                )
            summary = f"Merged {short_list([describe_topic(tree, t) for t in others])} into {topic}"
            return _add_merge_or_move(
                writer, "merge", position, summary, tree.numbers[others].tolist()
            )

    def move(self, to: str, *ids: str, force: bool = False) -> EditOutcome:
        """Move records to another topic. They lose their secondary memberships.

        Args:
            to: The topic. If it has subtopics, the records go to its "General" leaf.
            ids: The records' ids, such as "r12".
            force: Confirms that records of public topics are to go into a hidden one.

        Raises:
            NotFoundError: A record is unknown or withdrawn.
            HidingError: Records would leave the public topics, and `force` is not given.
            CatalogError: No record is given, or all are in the topic already.
        """
        numbers = sorted(set(map(RECORD_IDS.number, ids)))
        if not numbers:
            raise CatalogError("Name one or more records to move.")
        with self._transaction() as writer:
            tree, position = writer.snapshot.tree, find_topic(writer.snapshot.tree, to)
            current = tree.assignments(writer.snapshot.index).for_records(numbers)
            records, leaves = current.records, current.leaf_positions(tree.numbers)
            if missing := set(numbers) - set(records.tolist()):
                raise RECORD_IDS.not_found(RECORD_IDS.of(min(missing)))
            is_outside = ~tree.hierarchy.contains(position, leaves)
            topic = describe_topic(tree, position)
            if not is_outside.any():
                subject = f"{short_list(_record_ids(records))} {'are' if numbers[1:] else 'is'}"
                raise CatalogError(f"{subject} in {topic} already.")
            if not force:
                check_destination_visible(
                    tree, position, _record_ids(records[is_outside & tree.is_shown[leaves]])
                )
            summary = f"Moved {short_list(_record_ids(records[is_outside]))} to {topic}"
            return _add_merge_or_move(writer, "move", position, summary, numbers)

    def split(self, id: str, parts: int = 2, algorithm: str | None = None) -> EditOutcome:
        """Cluster a topic's records into new topics that take its place, with as many levels.

        The parts of a hidden topic are hidden. Hidden subtopics stay whole, beside the parts.

        Args:
            id: The topic.
            parts: How many topics to ask the algorithm for, at least 2.
            algorithm: The name of a clustering algorithm, if not the default.

        Raises:
            PluginError: The algorithm is unknown, or failed.
            CatalogError: `parts` is out of range, or the records are too few or too alike.
        """
        if parts < 2:
            raise CatalogError("A topic is split into two or more parts.")
        with self._transaction() as writer:
            db, tree, live = writer.db, writer.snapshot.tree, clusterings.live(writer.snapshot)
            position, hierarchy = find_topic(tree, id), tree.hierarchy
            kept_whole, to_split = _partition_subtree(tree, position)
            deepest = max(len(hierarchy.path(t)) for t in to_split)
            levels = deepest - len(hierarchy.path(position)) + 1
            recipe = Recipe(algorithm or DEFAULT_ALGORITHM, parts, levels)
            records = live.primary.records[np.isin(live.primary_positions, to_split)]
            built = writer.build(recipe, records) if len(records) >= parts else Clustering.empty()

            found = sum(t.parent == ROOT and t.kind == "topic" for t in built.topics)
            topic = describe_topic(tree, position)
            hidden = short_list([describe_topic(tree, t) for t in kept_whole])
            caveat = f", apart from the hidden {hidden}" if kept_whole else ""
            if found < 2:
                raise CatalogError(
                    f"The records of {topic} are too few or too alike to split{caveat}."
                )

            # The parts may reuse the numbers of the topics that they replace, and of "Unsorted".
            reusable = {live.numbers[t] for t in (*to_split, -1)}
            built = clusterings.assign_topic_numbers(db, built, [live], reusable)
            trees.reserve_topic_numbers(db, max(built.numbers))
            named_from = writer.settings.public.signature
            stored = trees.add_tree(db, "parts", asdict(recipe), named_from, len(records))
            clusterings.save(db, stored, built)
            noun = "topics" if tree.is_shown[position] else "hidden topics"
            summary = f"Split {topic} into {found} {noun}{caveat}"
            operands = tuple(live.numbers[t] for t in kept_whole)
            edit = EditRow(
                "split", live.numbers[position], summary, operands=operands, parts=stored
            )
            return _add_reshaping_edit(writer, edit)

    def undo(self, edit: int | None = None) -> EditOutcome:
        """Take back an edit.

        Args:
            edit: Its number in `history`. By default, the latest.

        Raises:
            NotFoundError: There is no such edit, or it is undone already.
            CatalogError: A later edit depends on it or overrides it, and must be undone first.
        """
        with self._transaction() as writer:
            db = writer.db
            undone, was_inapplicable = edit_log.find(db, edit), clusterings.inapplicable_edits(db)
            if conflict := clusterings.undo_conflict(db, undone):
                later = conflict.later
                raise CatalogError(
                    f"Edit {undone.number} cannot be undone, since edit {later.number}"
                    f" {conflict.reason}. Undo edit {later.number} first: {later.summary}."
                )
            # What is hidden decides what a later merge or split takes apart.
            reshapes = any(e.reshapes for e in edit_log.in_force(db) if e.number >= undone.number)
            edit_log.undo(db, undone)
            result = _replay_all(writer) if reshapes else writer.undo_display_edit()
            inapplicable = clusterings.newly_inapplicable(db, was_inapplicable, result)
            summary = f"Undone: {undone.summary}"
            return EditOutcome(undone.number, TOPIC_IDS.of(undone.topic), summary, inapplicable)

    def history(self) -> list[Edit]:
        """The edits that are not undone, oldest first."""
        with self._database.reading() as db:
            return clusterings.history(db, clusterings.inapplicable_edits(db))


def _partition_subtree(tree: Tree, position: int) -> tuple[list[int], list[int]]:
    """The topmost hidden subtopics, and the positions of the subtree that are outside them."""
    ends = tree.hierarchy.ends
    subtree = range(position, ends[position])
    hidden = tree.hierarchy.disjoint((t for t in subtree[1:] if tree.is_hidden[t]), len(subtree))
    return hidden, sorted(set(subtree).difference(*(range(t, ends[t]) for t in hidden)))


def _add_display_edit(writer: SnapshotWriter, edit: EditRow) -> EditOutcome:
    writer.apply_display_edit(edit)
    number = edit_log.add(writer.db, edit)
    return EditOutcome(number, TOPIC_IDS.of(edit.topic), edit.summary, lapsed=[])


def _add_merge_or_move(
    writer: SnapshotWriter, action: EditAction, position: int, summary: str, operands: Sequence[int]
) -> EditOutcome:
    topic, reserved_number = (
        int(writer.snapshot.tree.numbers[position]),
        trees.next_topic_number(writer.db),
    )
    trees.reserve_topic_numbers(writer.db, reserved_number)
    return _add_reshaping_edit(
        writer, EditRow(action, topic, summary, "", tuple(operands), reserved_number)
    )


def _add_reshaping_edit(writer: SnapshotWriter, edit: EditRow) -> EditOutcome:
    was_inapplicable = clusterings.inapplicable_edits(writer.db)
    number = edit_log.add(writer.db, edit)
    result = _replay_all(writer)
    if number in result.inapplicable:
        raise CatalogError(f"Cannot {edit.action}: {result.inapplicable[number]}.")
    inapplicable = clusterings.newly_inapplicable(writer.db, was_inapplicable, result)
    return EditOutcome(number, TOPIC_IDS.of(edit.topic), edit.summary, inapplicable)


def _replay_all(writer: SnapshotWriter) -> Replay:
    assert writer.tree_number
    return writer.reshape(writer.tree_number)


def _record_ids(records: Ints) -> list[str]:
    return list(map(RECORD_IDS.of, np.unique(records).tolist()))


def _clean_label(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= _MAX_LABEL_LENGTH or any(
        unicodedata.category(c) in ("Cc", "Cs") for c in name
    ):
        raise CatalogError(f"A name has from 1 to {_MAX_LABEL_LENGTH} printable characters.")
    return name
