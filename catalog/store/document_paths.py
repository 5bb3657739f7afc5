"""Stores the path on disk at which each imported document was last seen."""

from sqlite3 import Connection


def of(db: Connection, number: int) -> str | None:
    row = db.execute("SELECT path FROM document_paths WHERE record = ?", (number,)).fetchone()
    return str(row[0]) if row else None


def put(db: Connection, number: int, path: str | None) -> None:
    db.execute("DELETE FROM document_paths WHERE record = ?", (number,))
    if path is not None:
        db.execute("INSERT INTO document_paths VALUES (?, ?)", (number, path))
