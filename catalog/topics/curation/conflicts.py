"""Finds the later edit, if there is one, that stands in the way of undoing an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.model.topics import EditRow
from catalog.topics.clustering import Clustering
from catalog.topics.curation.draft import Draft, Parts
from catalog.topics.hierarchy import ROOT


@dataclass(frozen=True)
class Conflict:
    later: EditRow
    reason: str
    """A predicate, of which the later edit is the subject."""


def conflict(
    base: Clustering, edits: Sequence[EditRow], parts: Parts, undone: EditRow
) -> Conflict | None:
    """Replays the log with and without `undone`, and compares the two at each later edit."""
    now, then = Draft(base, edits, parts), Draft(base, edits, parts)
    at = edits.index(undone)
    for edit in edits[:at]:
        now.apply(edit)
        then.apply(edit)
    now.apply(undone)

    overriding, is_same = None, now.equals(then)
    for later in edits[at + 1 :]:
        reason = _dependence(undone, later, now, then)
        now.apply(later)
        then.apply(later)
        if reason and later.number not in now.lapsed():
            return Conflict(later, reason)
        if _is_unhidden(undone, later, now, then):
            return Conflict(later, "hides records that would become public")
        was_same, is_same = is_same, now.equals(then)
        if is_same and not was_same:
            overriding = Conflict(later, "has overridden it")
    return overriding if is_same else None


def _dependence(undone: EditRow, later: EditRow, now: Draft, then: Draft) -> str | None:
    """How the later edit rests on the earlier. It is about to be applied to both drafts."""
    if later.action == "split" and not np.array_equal(
        now.records_to_split(later), then.records_to_split(later)
    ):
        return "split the result"
    if undone.action == later.action == "move" and set(undone.taken) & set(later.taken):
        return "moved the same records again"
    if undone.action == "split":
        # A part may have the id of the topic that comes back, which would inherit the later edit.
        for topic in then.rows.keys() & later.topics & {*now.parts[undone.parts].numbers[1:-1]}:
            if not np.array_equal(now.records_in([topic]), then.records_in([topic])):
                return "changed one of its parts"
    return None


def _is_unhidden(undone: EditRow, later: EditRow, now: Draft, then: Draft) -> bool:
    """Whether a public topic would come back with records that the later edit hid."""
    if later.action != "hide" or undone.action not in ("merge", "split"):
        return False
    public = np.setdiff1d(then.records_in([ROOT]), then.records_in(then.hidden))
    return bool(np.isin(now.records_in(later.topics), public).any())
