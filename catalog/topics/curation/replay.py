"""Replays the staff's edits on a tree as its algorithm made it.

The tree itself is never changed. So an edit is undone by leaving it out, and is carried over to a
new tree by replaying it there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from catalog.model.topics import EditRow, TopicRow
from catalog.topics.clustering import Clustering
from catalog.topics.curation.draft import Draft, Parts


@dataclass(frozen=True, eq=False)
class Replay:
    layout: Clustering
    lapsed: Mapping[int, str] = field(default_factory=dict)
    """By the edit's number, why it cannot be carried out on this tree."""
    merged: Mapping[int, int] = field(default_factory=dict)
    """Each topic that was merged away, and the one that took it in."""
    hidden: Mapping[int, int] = field(default_factory=dict)
    """Each hidden topic, and the edit that hides it."""


def replay(base: Clustering, edits: Sequence[EditRow], parts: Parts) -> Replay:
    if not edits:
        return Replay(base)
    draft = _replayed(base, edits, parts)
    return Replay(draft.layout(), draft.lapsed(), draft.merged, draft.hidden)


def lapses(base: Clustering, edits: Sequence[EditRow], parts: Parts) -> Mapping[int, str]:
    """The `lapsed` of a replay, without the work of laying out its tree."""
    return _replayed(base, edits, parts).lapsed()


def marked(topic: TopicRow, edit: EditRow) -> TopicRow:
    """After an edit that does not reshape the tree."""
    if edit.action == "rename":
        return replace(topic, label=edit.name)
    return replace(topic, is_hidden=edit.action == "hide")


def _replayed(base: Clustering, edits: Sequence[EditRow], parts: Parts) -> Draft:
    draft = Draft(base, edits, parts)
    for edit in edits:
        draft.apply(edit)
    return draft
