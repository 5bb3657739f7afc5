"""Stores staff's corrections of a record, which override its imported values."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

Corrections = dict[str, Any]
"""Corrected values by field. "columns" holds those of unmapped columns, where "" clears one."""


def of(db: Connection, number: int) -> Corrections:
    """The record's current corrections. Each row holds a complete set, so only the last counts."""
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
    """(imported version that it was made on, time, JSON) for each row, oldest first."""
    query = "SELECT version, made, fields FROM corrections WHERE record = ? ORDER BY rowid"
    return db.execute(query, (number,)).fetchall()
