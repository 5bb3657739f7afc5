"""What staff have put right in a record. It lies on top of whatever is imported, then or later."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

Corrections = dict[str, Any]
"""Values by field. Under "columns" are those of other columns, where "" clears one."""


def of(db: Connection, number: int) -> Corrections:
    """Each row holds all the corrections of its time, so the last one counts."""
    query = "SELECT fields FROM corrections WHERE record = ? ORDER BY rowid DESC"
    row = db.execute(query, (number,)).fetchone()
    return dict(json.loads(row[0])) if row else {}


def put(db: Connection, number: int, corrections: Mapping[str, object]) -> None:
    query = """
        INSERT INTO corrections (record, fields, version)
        VALUES (:number, :fields, (SELECT count(*) FROM earlier_versions WHERE record = :number))
    """
    db.execute(query, {"number": number, "fields": json.dumps(corrections)})


def history(db: Connection, number: int) -> list[tuple[int, str, str]]:
    """Oldest first: the imported version that each row was made on, its time, and its JSON."""
    query = "SELECT version, made, fields FROM corrections WHERE record = ? ORDER BY rowid"
    return db.execute(query, (number,)).fetchall()
