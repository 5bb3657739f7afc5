"""The rows in which topics, trees, record assignments and staff edits are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

TopicKind = Literal["root", "topic", "general", "unsorted"]
"""A "general" leaf has the records that are in none of its parent's other subtopics.

The "unsorted" leaf is the root's last child, and has the records that are in no topic.
"""
TreeRole = Literal["preview", "published", "parts"]
"""The role "parts" is that of the small tree that a split puts in a topic's place."""
EditAction = Literal["rename", "hide", "show", "merge", "split", "move"]

AssignmentRow = tuple[int, int, int]
"""A record's number, a leaf's number, and 1 if that is the record's primary leaf or else 0."""


@dataclass(frozen=True)
class TopicRow:
    """`parent` and `see_also` are positions in the tree's pre-order. The root's parent is -1."""

    parent: int
    number: int
    kind: TopicKind
    label: str
    keywords: tuple[str, ...] = ()
    see_also: tuple[int, ...] = ()
    is_hidden: bool = False
    """Set by an edit, so never stored with a tree."""


@dataclass(frozen=True)
class TreeRow:
    """A stored tree, as `Trees.kept` lists it."""

    number: int
    role: TreeRole
    built: str
    """In UTC."""
    recipe: Mapping[str, Any]
    """The fields of the `Recipe` that built it."""
    named_from: str
    """The signature of the public fields that its labels were last checked against, or ""."""
    records: int
    """How many records it was built from."""
    newest: int
    """The highest record number when it was built."""
    replaced: int | None
    """The tree that was live when this one was published."""
    is_live: bool

    @property
    def is_preview(self) -> bool:
        return self.role == "preview"


@dataclass(frozen=True)
class EditRow:
    """One staff edit in the log. Topics and records are given by their permanent numbers."""

    action: EditAction
    topic: int
    """The topic that is renamed, hidden, shown or split, or that takes in topics or records."""
    summary: str
    name: str = ""
    """The label that a renaming gives."""
    operands: tuple[int, ...] = ()
    """The topics that are merged into `topic`, or the records that are moved to it.

    For a split, the subtopics that it leaves whole. For hiding, the topics of other trees that
    have taken over the hidden records.
    """
    reserved_number: int = 0
    """The number reserved for a "General" leaf, in case `topic` has subtopics and needs one."""
    parts: int | None = None
    """The stored tree that a split puts in the topic's place."""
    number: int = 0
    made: str = ""

    @property
    def reshapes(self) -> bool:
        """Whether it moves records. The others (rename, hide, show) are display edits."""
        return self.action in ("merge", "split", "move")

    @property
    def topics(self) -> tuple[int, ...]:
        """The numbers of all the topics that the edit refers to."""
        return (self.topic,) if self.action == "move" else (self.topic, *self.operands)
