"""Reading and withdrawing stored records."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import islice
from sqlite3 import Connection

import orjson

from catalog.ids import RECORD_IDS
from catalog.record import LIST_FIELDS, SOURCE_FIELDS, PublicFields, Record

_STORED_FIELDS = (*SOURCE_FIELDS, "columns")
_BATCH = 500
_CORRECTION = "SELECT fields FROM corrections WHERE record = number ORDER BY rowid DESC"


def encode(record: Record) -> bytes:
    """The record's fields as JSON. Equal records give equal bytes, in any column order."""
    fields = {name: value for name in _STORED_FIELDS if (value := getattr(record, name))}
    return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS)


def digest(record: Record, fields: bytes) -> int:
    """Tells whether a record has changed. MARC is exported whole, so all of it counts."""
    return hashed(fields + record.original.encode() if record.is_marc else fields)


def hashed(data: bytes) -> int:
    """A hash that fits SQLite's integers."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def decode(number: int, fields: str, original: str = "", correction: str | None = None) -> Record:
    values = orjson.loads(fields)
    if correction:
        values |= orjson.loads(correction)
    for name in LIST_FIELDS:
        if name in values:
            values[name] = tuple(values[name])
    return Record(**values, id=RECORD_IDS.of(number), original=original)


def fetch(db: Connection, numbers: Iterable[int], originals: bool = False) -> Iterator[Record]:
    """Stream the records with these numbers, as corrected, in the order asked for."""
    columns = f"number, fields, {'original' if originals else repr('')}, ({_CORRECTION})"
    numbers = iter(numbers)
    while batch := list(islice(numbers, _BATCH)):
        query = f"SELECT {columns} FROM records WHERE number IN ({','.join('?' * len(batch))})"
        rows = {row[0]: row for row in db.execute(query, batch)}
        yield from (decode(*rows[number]) for number in batch)


def fetch_public(db: Connection, public: PublicFields, numbers: Iterable[int]) -> Iterator[Record]:
    """The way from the store to the index, the tree and the pages. It passes no private field."""
    return map(public.view, fetch(db, numbers))


def live_numbers(db: Connection) -> list[int]:
    """Every record that is not withdrawn, in order."""
    query = "SELECT number FROM records EXCEPT SELECT record FROM withdrawals ORDER BY 1"
    return [number for (number,) in db.execute(query)]


def all_versions(db: Connection, number: int) -> list[Record]:
    """Every form that the record may have been exported in. The last is the latest import."""
    query = """
        SELECT fields, original FROM (
            SELECT rowid AS age, fields, original FROM earlier_versions WHERE record = :number
            UNION ALL SELECT NULL, fields, original FROM records WHERE number = :number
        ) ORDER BY age NULLS LAST
    """
    imported = db.execute(query, {"number": number}).fetchall()
    corrections = db.execute("SELECT fields FROM corrections WHERE record = ?", (number,))
    return [
        decode(number, fields, original, correction)
        for (correction,) in [*corrections, (None,)]
        for fields, original in imported
    ]


def set_withdrawn(db: Connection, ids: Iterable[str], withdrawn: bool) -> list[int]:
    """Withdraw records or bring them back. Returns the numbers of those that changed."""
    change = (
        "INSERT OR IGNORE INTO withdrawals (record) VALUES (?)"
        if withdrawn
        else "DELETE FROM withdrawals WHERE record = ?"
    )
    changed = []
    for id in ids:
        number = RECORD_IDS.number(id)
        if not db.execute("SELECT 1 FROM records WHERE number = ?", (number,)).fetchone():
            raise RECORD_IDS.missing(id)
        if db.execute(change, (number,)).rowcount:
            changed.append(number)
    return changed


def withdrawn_numbers(db: Connection) -> set[int]:
    return {number for (number,) in db.execute("SELECT record FROM withdrawals")}
