"""Stores why records are withdrawn. A record is public only while it has no such cause."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal

Cause = Literal["staff", "source", "absent", "doubtful", "undone"]
"""Staff withdrew it; its source deleted or suppressed it; a sync found it gone; it may be the
same item as a withdrawn record; or the import that added it was undone."""


def add(db: Connection, number: int, cause: Cause) -> bool:
    """Returns whether the record did not have this cause yet."""
    query = "INSERT OR IGNORE INTO withdrawals (record, cause) VALUES (?, ?)"
    return db.execute(query, (number, cause)).rowcount > 0


def drop(db: Connection, number: int, cause: Cause) -> bool:
    """Returns whether the record had this cause."""
    query = "DELETE FROM withdrawals WHERE record = ? AND cause = ?"
    return db.execute(query, (number, cause)).rowcount > 0


def causes(db: Connection, number: int) -> list[Cause]:
    return [c for (c,) in db.execute("SELECT cause FROM withdrawals WHERE record = ?", (number,))]


def of_source(db: Connection, source: int) -> dict[int, set[Cause]]:
    """The causes of each of the source's withdrawn records."""
    query = """
        SELECT record, cause FROM withdrawals CROSS JOIN records ON number = record WHERE source = ?
    """
    found: dict[int, set[Cause]] = {}
    for number, cause in db.execute(query, (source,)):
        found.setdefault(number, set()).add(cause)
    return found


def numbers(db: Connection) -> list[int]:
    """The withdrawn records, the latest first. Those of undone imports do not count."""
    query = """
        SELECT record FROM withdrawals GROUP BY record HAVING NOT max(cause = 'undone')
        ORDER BY max(withdrawn) DESC, record DESC
    """
    return [number for (number,) in db.execute(query)]


def partition(db: Connection, among: Iterable[int]) -> tuple[list[int], list[int]]:
    """Split record numbers into the public and the withdrawn, each sorted."""
    withdrawn = {number for (number,) in db.execute("SELECT record FROM withdrawals")}
    wanted = set(among)
    return sorted(wanted - withdrawn), sorted(wanted & withdrawn)
