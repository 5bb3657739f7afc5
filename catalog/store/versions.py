"""Writes a record's first version, and each later one. No version is ever lost."""

from dataclasses import replace
from sqlite3 import Connection

from catalog.record import STANDARD_FIELDS, Record
from catalog.store import duplicates
from catalog.store.identity import key_of
from catalog.store.records import all_versions, digest, encode


def insert(db: Connection, source: int, record: Record) -> int:
    """Returns the record's number."""
    fields = encode(record)
    cursor = db.execute(
        "INSERT INTO records (source, key, digest, fields, original) VALUES (?, ?, ?, ?, ?)",
        (source, key_of(record), digest(record, fields), fields.decode(), record.original),
    )
    assert cursor.lastrowid
    duplicates.put_marks(db, cursor.lastrowid, source, record)
    return cursor.lastrowid


def update(db: Connection, number: int, record: Record) -> None:
    duplicates.drop_marks(db, number, all_versions(db, number)[-1])
    db.execute(
        "INSERT INTO earlier_versions"
        " SELECT number, stored, fields, original FROM records WHERE number = ?",
        (number,),
    )
    fields = encode(record)
    (source,) = db.execute(
        "UPDATE records SET key = ?, digest = ?, fields = ?, original = ?,"
        " stored = CURRENT_TIMESTAMP WHERE number = ? RETURNING source",
        (key_of(record), digest(record, fields), fields.decode(), record.original, number),
    ).fetchone()
    duplicates.put_marks(db, number, source, record)


def overlaid(stored: Record, copy: Record) -> Record:
    """The stored record with the changes that were made to an exported copy of it.

    What the copy lacks stays, since a public download lacks all that is private.
    """
    changes = {name: value for name in STANDARD_FIELDS if (value := getattr(copy, name))}
    merged = replace(stored, **changes, columns={**stored.columns, **copy.columns})
    return stored if merged == stored else replace(merged, original=copy.original)
