"""How staff refer to topics, and how messages refer to them."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from catalog.errors import CatalogError, NotFoundError
from catalog.topics.tree import Tree

_LISTED = 5


def find(tree: Tree, typed: str) -> int:
    """The position of the topic, hidden or not, with this id or else this name in any case."""
    typed = str(typed).strip()
    with suppress(NotFoundError):
        return tree.position(typed, hidden=True)
    name = _folded(typed)
    named = [at for at, label in enumerate(tree.labels) if label and _folded(label) == name]
    # Staff are not shown a topic that has been emptied, so it cannot be the one that they mean.
    found = [at for at in named if tree.sizes[at]] or named
    if not found:
        raise NotFoundError(f"This catalog has no topic {typed[:200] or 'without a name'}.")
    if found[1:]:
        paths = (" > ".join(tree.labels[step] for step in tree.hierarchy.path(at)) for at in found)
        choices = "; ".join(f"{tree.id(at)} for {p}" for at, p in zip(found, paths, strict=True))
        raise CatalogError(f"{len(found)} topics are called “{typed}”. Give an id: {choices}.")
    return found[0]


def own_leaf(tree: Tree, position: int) -> int:
    """The topic's "General" leaf if it has one, or else the topic."""
    children = tree.hierarchy.children(position)
    return next((child for child in children if tree.kind(child) == "general"), position)


def called(tree: Tree, position: int) -> str:
    return f"“{tree.labels[position]}” ({tree.id(position)})"


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
