"""Applies the log of staff edits to a stored clustering, giving the tree that readers see.

The stored clustering is never changed. So an edit is undone by leaving it out, and is carried over
to a new tree by replaying it there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from catalog.model.topics import EditRow, TopicRow
from catalog.topics.clustering import Clustering
from catalog.topics.curation.draft import Draft, SplitParts


@dataclass(frozen=True, eq=False)
class Replay:
    """The edited clustering, and what the edits did to it."""

    clustering: Clustering
    inapplicable: Mapping[int, str] = field(default_factory=dict)
    """By edit number, why the edit cannot be applied to this tree."""
    merged: Mapping[int, int] = field(default_factory=dict)
    """The number of each topic that was merged away, and of the one that took it in."""
    hidden: Mapping[int, int] = field(default_factory=dict)
    """The number of each hidden topic, and of the edit that hides it."""


def replay(base: Clustering, edits: Sequence[EditRow], parts: SplitParts) -> Replay:
    if not edits:
        return Replay(base)
    draft = _replayed(base, edits, parts)
    return Replay(draft.clustering(), draft.inapplicable(), draft.merged, draft.hidden)


def find_inapplicable(
    base: Clustering, edits: Sequence[EditRow], parts: SplitParts
) -> Mapping[int, str]:
    """`Replay.inapplicable` alone, which saves building the edited clustering."""
    return _replayed(base, edits, parts).inapplicable()


def with_display_edit(topic: TopicRow, edit: EditRow) -> TopicRow:
    """The topic after it is renamed, hidden or shown."""
    if edit.action == "rename":
        return replace(topic, label=edit.name)
    return replace(topic, is_hidden=edit.action == "hide")


def _replayed(base: Clustering, edits: Sequence[EditRow], parts: SplitParts) -> Draft:
    draft = Draft(base, edits, parts)
    for edit in edits:
        draft.apply(edit)
    return draft
