"""Reads and advances SQLite's AUTOINCREMENT counters, so that no number is used twice."""

from sqlite3 import Connection


def next_record_number(db: Connection) -> int:
    query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'records'"
    return int(db.execute(query).fetchone()[0])


def advance_to(db: Connection, other: Connection) -> None:
    """Raise each counter to at least its value in another store."""
    for counter in other.execute("SELECT seq, name FROM sqlite_sequence"):
        update = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
        if not db.execute(update, counter).rowcount:
            db.execute("INSERT INTO sqlite_sequence (seq, name) VALUES (?, ?)", counter)
