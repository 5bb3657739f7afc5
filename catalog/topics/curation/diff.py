"""Compares two trees for staff: the topics kept, split, new or gone, and the records moved."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from catalog.support.arrays import Ints, top_k
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import Tree
from catalog.topics.views import Topic, view

_MIN_SHARE_LISTED = 0.2


@dataclass(frozen=True)
class Edit:
    """A staff edit, as `Edits.history` lists it.

    Attributes:
        number: The number by which it is undone.
        made: When it was made, in UTC.
        summary: What it did, as a sentence without the full stop.
        lapse: Why it is inapplicable to the tree in question, or None if it applies.
    """

    number: int
    made: str
    summary: str
    lapse: str | None = None


@dataclass(frozen=True)
class TopicCount:
    """A top topic, and how many of the records in question it holds."""

    id: str
    label: str
    count: int
    is_hidden: bool


@dataclass(frozen=True)
class TopicDiff:
    """What becomes of one top topic of the old tree.

    Attributes:
        topic: The old topic. Its count is its size.
        outcome: "kept" with its id, "split" among other topics, or "gone" into one or many.
        goes_to: The new top topics that take a fifth or more of its records, or else the one
            that takes most.
    """

    topic: TopicCount
    outcome: str
    goes_to: list[TopicCount]


@dataclass(frozen=True)
class TreeDiff:
    """What publishing a tree in place of the live one changes.

    Attributes:
        tree: The number of the tree that is, or would be, published.
        topics: The top topics afterwards, each with all its subtopics.
        hidden: The topics, at any level, that are hidden afterwards.
        fates: What becomes of each top topic of the old tree.
        moved: How many records get another top topic.
        kept: How many topic ids, at all levels, are in both trees.
        new: How many are in the new tree only.
        gone: How many are in the old tree only.
        lapsed: The edits that apply to the old tree and are inapplicable to the new one.
    """

    tree: int
    topics: list[Topic]
    hidden: list[Topic]
    fates: list[TopicDiff]
    moved: int
    kept: int
    new: int
    gone: int
    lapsed: list[Edit]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def diff_trees(
    number: int, old: Tree, new: Tree, live: Ints, inapplicable: Sequence[Edit]
) -> TreeDiff:
    """Both trees are over one index, of which `live` are the live docs."""
    old_numbers, new_numbers = (
        set(tree.numbers[1:][tree.sizes[1:] > 0].tolist()) for tree in (old, new)
    )
    old_tops, new_tops = (
        tree.hierarchy.top_topics()[tree.primary_leaves[live]] for tree in (old, new)
    )
    in_both = (old_tops != ROOT) & (new_tops != ROOT)
    old_tops, new_tops = old_tops[in_both], new_tops[in_both]
    fates = [
        _top_topic_diff(
            _topic_count(old, top, old.sizes[top]),
            int(old.numbers[top]) in new_numbers,
            new,
            old.docs(top),
        )
        for top in old.children(ROOT, hidden=True)
    ]
    hidden = np.flatnonzero(new.is_hidden & (new.sizes > 0)).tolist()
    return TreeDiff(
        tree=number,
        topics=view(new, ROOT).children,
        hidden=[view(new, position, depth=0) for position in hidden],
        fates=fates,
        moved=int(np.count_nonzero(old.numbers[old_tops] != new.numbers[new_tops])),
        kept=len(old_numbers & new_numbers),
        new=len(new_numbers - old_numbers),
        gone=len(old_numbers - new_numbers),
        lapsed=list(inapplicable),
    )


def _top_topic_diff(topic: TopicCount, is_kept: bool, new: Tree, docs: Ints) -> TopicDiff:
    counts = new.counts(docs) * (new.hierarchy.parents == ROOT)
    receivers = max(1, int(np.sum(counts >= _MIN_SHARE_LISTED * topic.count)))
    goes_to = [_topic_count(new, top, counts[top]) for top in top_k(counts, receivers)]
    return TopicDiff(topic, "kept" if is_kept else "split" if receivers > 1 else "gone", goes_to)


def _topic_count(tree: Tree, position: int, count: int) -> TopicCount:
    return TopicCount(
        tree.id(position), tree.labels[position], int(count), bool(tree.is_hidden[position])
    )
