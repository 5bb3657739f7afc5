"""Finds a topic by the id or label that staff typed, and formats topics for messages."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from catalog.errors import CatalogError, NotFoundError
from catalog.topics.tree import Tree

_MAX_LISTED = 5


def find_topic(tree: Tree, typed: str) -> int:
    """The position of the topic, hidden or not, with this id or else this label in any case."""
    typed = str(typed).strip()
    with suppress(NotFoundError):
        return tree.position(typed, hidden=True)
    name = _caseless(typed)
    matching = [p for p, label in enumerate(tree.labels) if label and _caseless(label) == name]
    # Staff are not shown a topic that has been emptied, so it cannot be the one that they mean.
    found = [position for position in matching if tree.sizes[position]] or matching
    if not found:
        raise NotFoundError(f"This catalog has no topic {typed[:200] or 'without a name'}.")
    if found[1:]:
        choices = "; ".join(f"{tree.id(p)} for {_label_path(tree, p)}" for p in found)
        raise CatalogError(f"{len(found)} topics are called “{typed}”. Give an id: {choices}.")
    return found[0]


def general_leaf(tree: Tree, position: int) -> int:
    """The topic's "General" leaf if it has one, or else the topic."""
    children = tree.hierarchy.children(position)
    return next((child for child in children if tree.kind(child) == "general"), position)


def describe_topic(tree: Tree, position: int) -> str:
    return f"“{tree.labels[position]}” ({tree.id(position)})"


def short_list(names: Sequence[str]) -> str:
    """The first few names joined by commas, and a count of the rest."""
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more


def _label_path(tree: Tree, position: int) -> str:
    return " > ".join(tree.labels[step] for step in tree.hierarchy.path(position))


def _caseless(name: str) -> str:
    """The name without differences of case, spacing and Unicode form.

    The analyser's `fold` would confuse distinct labels: it also drops accents and apostrophes,
    and cuts long text short.
    """
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
