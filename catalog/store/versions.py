"""Inserts and updates records, keeping every earlier version, and lists a record's history."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from catalog.model.record import Record
from catalog.model.reports import Version
from catalog.store import corrections
from catalog.store.bulk import BulkInserter
from catalog.store.records import decode, digest, encode

NewRow = tuple[int, int, str, int, str, str]
"""Number, source, source id, digest, fields and original."""


def insert(bulk: BulkInserter, rows: Sequence[NewRow]) -> None:
    bulk.insert("INSERT INTO records (number, source, key, digest, fields, original)", rows)


def update(db: Connection, number: int, record: Record) -> int:
    """Store a new version. Returns the position, in `imported`, of the one that it replaces."""
    query = "SELECT count(*) FROM earlier_versions WHERE record = ?"
    (position,) = db.execute(query, (number,)).fetchone()
    db.execute(
        "INSERT INTO earlier_versions"
        " SELECT number, stored, fields, original FROM records WHERE number = ?",
        (number,),
    )
    fields = encode(record)
    db.execute(
        "UPDATE records SET key = ?, digest = ?, fields = ?, original = ?,"
        " stored = CURRENT_TIMESTAMP WHERE number = ?",
        (record.source_id, digest(record, fields), fields.decode(), record.original, number),
    )
    return int(position)


def set_source(db: Connection, number: int, source: int) -> None:
    db.execute("UPDATE records SET source = ? WHERE number = ?", (source, number))


def imported(db: Connection, number: int) -> list[Record]:
    """Each version that the source gave, oldest first."""
    return [decode(number, fields, original) for _, fields, original in _imported_rows(db, number)]


def history(db: Connection, number: int) -> list[Version]:
    """The record after each import or correction that changed it, oldest first."""
    versions: list[Version] = []
    for made, cause, record in _states(db, number):
        if not versions or encode(record) != encode(versions[-1].record):
            versions.append(Version(len(versions) + 1, made, cause, record))
    return versions


def _states(db: Connection, number: int) -> Iterator[tuple[str, str, Record]]:
    correction_rows, correction = corrections.history(db, number), None
    for position, (stored, fields, original) in enumerate(_imported_rows(db, number)):
        yield stored, "imported", decode(number, fields, original, correction)
        for made, correction in (row[1:] for row in correction_rows if row[0] == position):
            yield made, "corrected", decode(number, fields, original, correction)


def _imported_rows(db: Connection, number: int) -> list[tuple[str, str, str]]:
    query = """
        SELECT stored, fields, original FROM (
            SELECT rowid AS age, stored, fields, original FROM earlier_versions WHERE record = :n
            UNION ALL SELECT NULL, stored, fields, original FROM records WHERE number = :n
        ) ORDER BY age NULLS LAST
    """
    return db.execute(query, {"n": number}).fetchall()
