"""The log of what staff have done to the topics. It is replayed on whichever tree is live."""

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from catalog.errors import NotFoundError

Action = Literal["rename", "hide", "show", "merge", "split", "move"]


@dataclass(frozen=True)
class EditRow:
    """Topics and records are given by their permanent numbers."""

    action: Action
    topic: int
    """The topic that is renamed, hidden, shown or split, or that takes in topics or records."""
    summary: str
    name: str = ""
    taken: tuple[int, ...] = ()
    """The topics that are merged into `topic`, or the records that are moved to it."""
    spare: int = 0
    """A number for a "General" leaf, in case `topic` has subtopics and needs one."""
    parts: int | None = None
    """The stored tree that a split puts in the topic's place."""
    number: int = 0
    made: str = ""

    @property
    def reshapes(self) -> bool:
        return self.action in ("merge", "split", "move")


def add(db: Connection, edit: EditRow) -> int:
    query = """
        INSERT INTO edits (action, topic, summary, name, taken, spare, parts)
        VALUES (:action, :topic, :summary, :name, :taken, :spare, :parts) RETURNING number
    """
    return int(db.execute(query, vars(edit) | {"taken": json.dumps(edit.taken)}).fetchone()[0])


def in_force(db: Connection) -> list[EditRow]:
    """Those that are not undone, oldest first."""
    query = """
        SELECT action, topic, summary, name, taken, spare, parts, number, made
        FROM edits WHERE undone IS NULL ORDER BY number
    """
    return [
        EditRow(action, topic, summary, name, tuple(json.loads(taken)), *rest)
        for action, topic, summary, name, taken, *rest in db.execute(query)
    ]


def undo(db: Connection, number: int | None) -> EditRow:
    """Without a number, the latest. It stays in the log."""
    found = [edit for edit in in_force(db) if number in (None, edit.number)]
    if not found:
        raise NotFoundError(f"There is no edit {'' if number is None else f'{number} '}to undo.")
    db.execute("UPDATE edits SET undone = CURRENT_TIMESTAMP WHERE number = ?", (found[-1].number,))
    return found[-1]
