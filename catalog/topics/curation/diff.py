"""What publishing one tree in place of another does, in terms that staff can judge."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from catalog.support.arrays import Ints, best_first
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import Tree
from catalog.topics.views import Topic, view

_SHARE_WORTH_NAMING = 0.2


@dataclass(frozen=True)
class Edit:
    """Something that staff did to the topics."""

    number: int
    made: str
    """In UTC."""
    summary: str
    lapse: str | None = None
    """Why it has no effect on the tree in question, if it has none."""


@dataclass(frozen=True)
class TopicCount:
    """A top topic, and how many of the records in question it holds."""

    id: str
    label: str
    count: int
    is_hidden: bool


@dataclass(frozen=True)
class TopicDiff:
    """What becomes of a top topic."""

    topic: TopicCount
    """Its count is its size."""
    outcome: str
    """It is "kept" with its id, "split" among other topics, or "gone" into one or many."""
    goes_to: list[TopicCount]
    """The top topics that take a fifth or more of its records, or else the one that takes most."""


@dataclass(frozen=True)
class TreeDiff:
    tree: int
    topics: list[Topic]
    """The top topics afterwards, each with all its subtopics."""
    hidden: list[Topic]
    """The topics, at any level, that are hidden afterwards."""
    fates: list[TopicDiff]
    moved: int
    """Records that get another top topic."""
    kept: int
    new: int
    gone: int
    """These three count topics at all levels, by their ids."""
    lapsed: list[Edit]
    """Edits that cannot be carried over."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def changes(number: int, old: Tree, new: Tree, live: Ints, lapsed: Sequence[Edit]) -> TreeDiff:
    """Both trees are over one index, of which `live` are the live docs."""
    was, now = (set(tree.numbers[1:][tree.sizes[1:] > 0].tolist()) for tree in (old, new))
    old_tops, new_tops = (tree.hierarchy.tops()[tree.homes[live]] for tree in (old, new))
    is_placed = (old_tops != ROOT) & (new_tops != ROOT)
    old_tops, new_tops = old_tops[is_placed], new_tops[is_placed]
    fates = [
        _fate(_share(old, top, old.sizes[top]), int(old.numbers[top]) in now, new, old.docs(top))
        for top in old.children(ROOT, hidden=True)
    ]
    hidden = np.flatnonzero(new.is_hidden & (new.sizes > 0)).tolist()
    return TreeDiff(
        tree=number,
        topics=view(new, ROOT).children,
        hidden=[view(new, at, depth=0) for at in hidden],
        fates=fates,
        moved=int(np.count_nonzero(old.numbers[old_tops] != new.numbers[new_tops])),
        kept=len(was & now),
        new=len(now - was),
        gone=len(was - now),
        lapsed=list(lapsed),
    )


def _fate(topic: TopicCount, is_kept: bool, new: Tree, docs: Ints) -> TopicDiff:
    counts = new.counts(docs) * (new.hierarchy.parents == ROOT)
    takers = max(1, int(np.sum(counts >= _SHARE_WORTH_NAMING * topic.count)))
    goes_to = [_share(new, top, counts[top]) for top in best_first(counts, takers)]
    return TopicDiff(topic, "kept" if is_kept else "split" if takers > 1 else "gone", goes_to)


def _share(tree: Tree, position: int, count: int) -> TopicCount:
    return TopicCount(
        tree.id(position), tree.labels[position], int(count), bool(tree.is_hidden[position])
    )
