"""Stores the log of imports: each one's report, and the changes needed to undo it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

Action = Literal["revived", "updated", "moved", "corrected", "withdrew", "reinstated", "paired"]


class ImportChange(NamedTuple):
    """One thing that an import did to a record. `detail` depends on `action`:

    revived: None
    updated: the position of the replaced version in `versions.imported`
    moved: the document's previous path
    corrected: the corrections before and after
    withdrew, reinstated: the withdrawal's cause
    paired: the other record of a doubtful pair, and what the two share
    """

    record: int
    action: Action
    detail: Any


@dataclass(frozen=True)
class ImportRow:
    number: int
    made: str
    undone: str | None
    report: Mapping[str, Any]
    profiles: Mapping[str, Any]
    """The profile of each of its sources before the import, by source name."""


def begin(db: Connection) -> int:
    query = "INSERT INTO imports (report, profiles) VALUES ('{}', '{}') RETURNING number"
    return int(db.execute(query).fetchone()[0])


def finish(db: Connection, number: int, report: object, profiles: object) -> None:
    query = "UPDATE imports SET report = ?, profiles = ? WHERE number = ?"
    db.execute(query, (json.dumps(report), json.dumps(profiles), number))


def log(db: Connection, number: int, change: ImportChange) -> None:
    values = number, change.record, change.action, json.dumps(change.detail)
    db.execute("INSERT INTO import_changes VALUES (?, ?, ?, ?)", values)


def log_added(db: Connection, number: int, source: int, added: range) -> None:
    values = number, source, added.start, added.stop
    db.execute("INSERT INTO import_files VALUES (?, ?, ?, ?)", values)


def mark_undone(db: Connection, number: int) -> None:
    db.execute("UPDATE imports SET undone = CURRENT_TIMESTAMP WHERE number = ?", (number,))


def listed(db: Connection) -> list[ImportRow]:
    """All imports, oldest first."""
    rows = db.execute("SELECT number, made, undone, report, profiles FROM imports ORDER BY number")
    return [ImportRow(n, made, undone, *map(json.loads, rest)) for n, made, undone, *rest in rows]


def changes(db: Connection, number: int) -> list[ImportChange]:
    """The import's changes, in the order in which they were made."""
    query = "SELECT record, action, detail FROM import_changes WHERE import = ? ORDER BY rowid"
    return [ImportChange(r, action, json.loads(d)) for r, action, d in db.execute(query, (number,))]


def changed_records(db: Connection, number: int) -> list[int]:
    """The records that the import changed, other than by adding them."""
    query = """
        SELECT record FROM import_changes WHERE import = ? AND action NOT IN ('paired', 'moved')
    """
    return [record for (record,) in db.execute(query, (number,))]


def added_by(db: Connection, number: int) -> list[int]:
    query = "SELECT first, stop FROM import_files WHERE import = ?"
    return [record for row in db.execute(query, (number,)) for record in range(*row)]


def ranges_added_to(db: Connection, source: int) -> list[range]:
    """The record numbers that each file added to the source, undone imports aside."""
    query = """
        SELECT first, stop FROM import_files JOIN imports ON number = import
        WHERE source = ? AND undone IS NULL
    """
    return [range(*row) for row in db.execute(query, (source,))]


def doubtful_pairs(db: Connection) -> Iterator[tuple[int, int, str]]:
    """(earlier record, later record, what they share) for each pair of which both are public."""
    query = """
        SELECT json_extract(detail, '$[0]') AS other, record, json_extract(detail, '$[1]')
        FROM imports CROSS JOIN import_changes ON import = number
        WHERE action = 'paired' AND undone IS NULL AND NOT EXISTS (
            SELECT 1 FROM withdrawals WHERE withdrawals.record IN (other, import_changes.record)
        )
    """
    return db.execute(query)
