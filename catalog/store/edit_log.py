"""SQL for the log of staff edits to topics, which is replayed on whichever tree is live."""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from catalog.errors import NotFoundError
from catalog.model.topics import EditRow


def add(db: Connection, edit: EditRow) -> int:
    query = """
        INSERT INTO edits (action, topic, summary, name, taken, spare, parts)
        VALUES (:action, :topic, :summary, :name, :operands, :reserved_number, :parts)
        RETURNING number
    """
    return int(
        db.execute(query, vars(edit) | {"operands": json.dumps(edit.operands)}).fetchone()[0]
    )


def in_force(db: Connection) -> list[EditRow]:
    """The edits that are not undone, oldest first."""
    query = """
        SELECT action, topic, summary, name, taken, spare, parts, number, made
        FROM edits WHERE undone IS NULL ORDER BY number
    """
    return [
        EditRow(action, topic, summary, name, tuple(json.loads(operands)), *rest)
        for action, topic, summary, name, operands, *rest in db.execute(query)
    ]


def find(db: Connection, number: int | None) -> EditRow:
    """The edit in force with this number, or else the latest."""
    found = [edit for edit in in_force(db) if number in (None, edit.number)]
    if not found:
        raise NotFoundError(f"There is no edit {'' if number is None else f'{number} '}to undo.")
    return found[-1]


def undo(db: Connection, edit: EditRow) -> None:
    """Flag the edit as undone. Its row stays in the log."""
    db.execute("UPDATE edits SET undone = CURRENT_TIMESTAMP WHERE number = ?", (edit.number,))


def save_operands(db: Connection, log: Iterable[EditRow]) -> None:
    rows = ((json.dumps(edit.operands), edit.number) for edit in log)
    db.executemany("UPDATE edits SET taken = ? WHERE number = ?", rows)
