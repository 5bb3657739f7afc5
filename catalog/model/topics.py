"""Topics, trees and staff edits, as the rows that the store keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

TopicKind = Literal["root", "topic", "general", "unsorted"]
Role = Literal["preview", "published", "parts"]
EditAction = Literal["rename", "hide", "show", "merge", "split", "move"]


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
    number: int
    role: Role
    built: str
    """In UTC."""
    recipe: Mapping[str, Any]
    named_from: str
    """The signature of the public fields that its names are known to be true of, or ""."""
    records: int
    """How many records it was built from."""
    newest: int
    """Records with a higher number came later."""
    replaced: int | None
    is_live: bool

    @property
    def is_preview(self) -> bool:
        return self.role == "preview"


@dataclass(frozen=True)
class EditRow:
    """Topics and records are given by their permanent numbers."""

    action: EditAction
    topic: int
    """The topic that is renamed, hidden, shown or split, or that takes in topics or records."""
    summary: str
    name: str = ""
    taken: tuple[int, ...] = ()
    """The topics that are merged into `topic`, or the records that are moved to it.

    For a split, the subtopics that it leaves whole. For hiding, the topics of other trees that
    have taken over the hidden records.
    """
    spare: int = 0
    """A number for a "General" leaf, in case `topic` has subtopics and needs one."""
    parts: int | None = None
    """The stored tree that a split puts in the topic's place."""
    number: int = 0
    made: str = ""

    @property
    def reshapes(self) -> bool:
        return self.action in ("merge", "split", "move")

    @property
    def topics(self) -> tuple[int, ...]:
        """All that it names."""
        return (self.topic,) if self.action == "move" else (self.topic, *self.taken)
