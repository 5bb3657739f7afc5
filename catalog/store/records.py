"""Reading and withdrawing stored records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice, starmap
from sqlite3 import Connection

import orjson

from catalog import parallel
from catalog.ids import RECORD_IDS
from catalog.privacy import PublicFields
from catalog.record import LIST_FIELDS, SOURCE_FIELDS, Record

_STORED_FIELDS = (*SOURCE_FIELDS, "columns")
_BATCH = 500
_RUN_RECORDS = 20_000
_RUN_CHARACTERS = 30_000_000
_CORRECTION = "SELECT fields FROM corrections WHERE record = number ORDER BY rowid DESC"

_Row = tuple[int, str, str, str | None]
"""What `decode` takes."""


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
    return starmap(decode, _rows(db, numbers, originals))


def fetch_public(db: Connection, public: PublicFields, numbers: Iterable[int]) -> Iterator[Record]:
    """The way from the store to the tree and the pages. It passes no private field."""
    return map(public.view, fetch(db, numbers))


def public_runs(
    db: Connection, public: PublicFields, numbers: Iterable[int]
) -> Iterator["_Undecoded | list[Record]"]:
    """The same for the index, in runs that are small enough to hand to a worker.

    Our own workers decode them. A caller's executor may be on other machines, so it gets them
    decoded, and without their private fields.
    """
    rows = _rows(db, numbers)
    while run := _Undecoded(_next_run(rows), public):
        yield list(run) if parallel.is_chosen() else run


@dataclass(frozen=True)
class _Undecoded:
    rows: list[_Row]
    public: PublicFields

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Record]:
        return map(self.public.view, starmap(decode, self.rows))


def _next_run(rows: Iterator[_Row]) -> list[_Row]:
    run, characters = [], 0
    for row in islice(rows, _RUN_RECORDS):
        run.append(row)
        if (characters := characters + len(row[1])) > _RUN_CHARACTERS:
            break
    return run


def _rows(db: Connection, numbers: Iterable[int], originals: bool = False) -> Iterator[_Row]:
    columns = f"number, fields, {'original' if originals else repr('')}, ({_CORRECTION})"
    numbers = iter(numbers)
    while batch := list(islice(numbers, _BATCH)):
        query = f"SELECT {columns} FROM records WHERE number IN ({','.join('?' * len(batch))})"
        rows = {row[0]: row for row in db.execute(query, batch)}
        yield from map(rows.__getitem__, batch)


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
