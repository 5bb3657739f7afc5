"""Finds a later staff edit that prevents an earlier one from being undone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.model.topics import EditRow
from catalog.topics.clustering import Clustering
from catalog.topics.curation.draft import Draft, SplitParts
from catalog.topics.hierarchy import ROOT


@dataclass(frozen=True)
class UndoConflict:
    later: EditRow
    reason: str
    """Completes the message "since edit N ...", as in "split the result"."""


def find_conflict(
    base: Clustering, edits: Sequence[EditRow], parts: SplitParts, undone: EditRow
) -> UndoConflict | None:
    """Replays the log with and without `undone`, and compares the two at each later edit."""
    with_edit, without_edit = Draft(base, edits, parts), Draft(base, edits, parts)
    index = edits.index(undone)
    for edit in edits[:index]:
        with_edit.apply(edit)
        without_edit.apply(edit)
    with_edit.apply(undone)

    overriding, is_same = None, with_edit.equals(without_edit)
    for later in edits[index + 1 :]:
        reason = _dependence(undone, later, with_edit, without_edit)
        with_edit.apply(later)
        without_edit.apply(later)
        if reason and later.number not in with_edit.inapplicable():
            return UndoConflict(later, reason)
        if _would_unhide(undone, later, with_edit, without_edit):
            return UndoConflict(later, "hides records that would become public")
        was_same, is_same = is_same, with_edit.equals(without_edit)
        if is_same and not was_same:
            overriding = UndoConflict(later, "has overridden it")
    return overriding if is_same else None


def _dependence(
    undone: EditRow, later: EditRow, with_edit: Draft, without_edit: Draft
) -> str | None:
    """How `later` depends on `undone`, if it does. It is not yet applied to either draft."""
    if later.action == "split" and not np.array_equal(
        with_edit.records_to_split(later), without_edit.records_to_split(later)
    ):
        return "split the result"
    if undone.action == later.action == "move" and set(undone.operands) & set(later.operands):
        return "moved the same records again"
    if undone.action == "split":
        # A part may have the id of the topic that comes back, which would inherit the later edit.
        parts = with_edit.parts[undone.parts].numbers[1:-1]
        for topic in without_edit.rows.keys() & later.topics & set(parts):
            if not np.array_equal(with_edit.records_in([topic]), without_edit.records_in([topic])):
                return "changed one of its parts"
    return None


def _would_unhide(undone: EditRow, later: EditRow, with_edit: Draft, without_edit: Draft) -> bool:
    """Whether a public topic would come back with records that the later edit hid."""
    if later.action != "hide" or undone.action not in ("merge", "split"):
        return False
    hidden = without_edit.records_in(without_edit.hidden)
    public = np.setdiff1d(without_edit.records_in([ROOT]), hidden)
    return bool(np.isin(with_edit.records_in(later.topics), public).any())
