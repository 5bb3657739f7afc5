"""Topics as callers see them."""

from dataclasses import asdict, dataclass
from typing import Any

from catalog.topics.hierarchy import MAX_DEPTH
from catalog.topics.tree import Tree


@dataclass(frozen=True)
class Topic:
    id: str
    label: str
    size: int
    """Its records and those of its subtopics, each counted once."""
    keywords: list[str]
    see_also: list[str]
    """The ids of related topics elsewhere in the tree."""
    children: list["Topic"]
    is_hidden: bool = False
    """Only staff are ever given a hidden topic."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Placement:
    """Where a record is filed, and why."""

    trail: list[Topic]
    """From a top topic down to the leaf."""
    words: list[str]
    """The record's own words that tie it to the leaf."""


def view(tree: Tree, position: int, depth: int = MAX_DEPTH, hidden: bool = False) -> Topic:
    """The topic with `depth` levels of subtopics."""
    children = tree.children(position, hidden) if depth else []
    return Topic(
        id=tree.id(position),
        label=tree.labels[position],
        size=int(tree.sizes[position]),
        keywords=tree.keywords(position),
        see_also=list(map(tree.id, tree.see_also(position))),
        children=[view(tree, child, depth - 1, hidden) for child in children],
        is_hidden=bool(tree.is_hidden[position]),
    )


def trail(tree: Tree, position: int, hidden: bool = False) -> list[Topic]:
    """From a top topic down to this one."""
    return [view(tree, step, depth=0) for step in tree.path(position, hidden)]
