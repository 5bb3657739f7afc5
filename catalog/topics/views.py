"""`Topic` and `Placement`, the plain objects in which the public API returns topics."""

from dataclasses import asdict, dataclass
from typing import Any

from catalog.topics.hierarchy import MAX_DEPTH
from catalog.topics.tree import Tree


@dataclass(frozen=True)
class Topic:
    """A topic with its subtopics, as `Catalog.topics` and `Catalog.cluster` return it.

    Attributes:
        id: Such as "t12". It lasts while later trees have largely the same topic.
        label: The name that staff gave it, or else the generated one.
        size: The number of its records and those of its subtopics, each counted once.
        keywords: The words that distinguish it from its parent, best first.
        see_also: The ids of related topics elsewhere in the tree.
        children: Its subtopics that have records, down to the depth that was asked for.
        is_hidden: Whether staff have hidden it. Hidden topics are returned only on request.
    """

    id: str
    label: str
    size: int
    keywords: list[str]
    see_also: list[str]
    children: list["Topic"]
    is_hidden: bool = False

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Placement:
    """One leaf that a record is in, and why.

    Attributes:
        trail: The topics from a top topic down to the leaf.
        words: The words of the record that tie it to the leaf.
    """

    trail: list[Topic]
    words: list[str]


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
    """The breadcrumb trail from a top topic down to this one, without subtopics."""
    return [view(tree, step, depth=0) for step in tree.path(position, hidden)]
