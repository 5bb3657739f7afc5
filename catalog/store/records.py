"""Encodes and hashes records for the store, and fetches them as imported, corrected or public."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import compress, islice, starmap
from operator import attrgetter
from sqlite3 import Connection

import orjson

from catalog import parallel
from catalog.errors import CatalogError
from catalog.model.ids import RECORD_IDS
from catalog.model.privacy import PublicFields
from catalog.model.record import FIELDS, LIST_FIELDS, Record

_STORED_FIELDS = (*FIELDS, "columns")
_stored_values = attrgetter(*_STORED_FIELDS)
_NUMBERS_PER_QUERY = 500
_BATCH_RECORDS = 20_000
_BATCH_CHARACTERS = 30_000_000
_LATEST_CORRECTION = "SELECT fields FROM corrections WHERE record = number ORDER BY rowid DESC"

_Row = tuple[int, str, str, str | None]
"""The arguments of `decode`."""


def encode(record: Record) -> bytes:
    """The record's fields as JSON. Equal records give equal bytes, in any column order."""
    values = _stored_values(record)
    fields = dict(compress(zip(_STORED_FIELDS, values, strict=True), values))
    return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS)


def digest(record: Record, fields: bytes) -> int:
    """A hash that changes when the record does. MARC is exported whole, so its original counts."""
    return hashed(fields + record.original.encode() if record.is_marc else fields)


def hashed(data: bytes) -> int:
    """A signed 64-bit hash, which fits SQLite's integers."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def decode(number: int, fields: str, original: str = "", correction: str | None = None) -> Record:
    values = orjson.loads(fields)
    if correction:
        corrected = orjson.loads(correction)
        if "columns" in corrected:
            columns = values.get("columns", {}) | corrected["columns"]
            corrected["columns"] = {name: cell for name, cell in columns.items() if cell}
        values |= corrected
    for name in LIST_FIELDS:
        if name in values:
            values[name] = tuple(values[name])
    try:
        return Record(**values, id=RECORD_IDS.of(number), original=original)
    except TypeError as error:
        unknown = ", ".join(sorted(values.keys() - _STORED_FIELDS))
        raise CatalogError(
            f"{RECORD_IDS.of(number)} has a field that this version does not declare ({unknown})."
            " Use the version that stored it."
        ) from error


def fetch(db: Connection, numbers: Iterable[int], originals: bool = False) -> Iterator[Record]:
    """Stream the records with these numbers, as corrected, in the order asked for."""
    return starmap(decode, _rows(db, numbers, originals))


def fetch_public(db: Connection, public: PublicFields, numbers: Iterable[int]) -> Iterator[Record]:
    """Stream records without their private fields, for the tree and the pages."""
    return map(public.view, fetch(db, numbers))


def fetch_public_batches(
    db: Connection, public: PublicFields, numbers: Iterable[int]
) -> Iterator["_EncodedBatch | list[Record]"]:
    """Stream records without their private fields, in batches for the indexing workers.

    Local workers decode a batch themselves. A caller's executor may be on other machines, so it
    gets batches that are already decoded and stripped of private fields.
    """
    rows = _rows(db, numbers)
    while batch := _EncodedBatch(_next_batch(rows), public):
        yield list(batch) if parallel.has_executor() else batch


@dataclass(frozen=True)
class _EncodedBatch:
    rows: list[_Row]
    public: PublicFields

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Record]:
        return map(self.public.view, starmap(decode, self.rows))


def _next_batch(rows: Iterator[_Row]) -> list[_Row]:
    batch, characters = [], 0
    for row in islice(rows, _BATCH_RECORDS):
        batch.append(row)
        if (characters := characters + len(row[1])) > _BATCH_CHARACTERS:
            break
    return batch


def _rows(db: Connection, numbers: Iterable[int], originals: bool = False) -> Iterator[_Row]:
    columns = f"number, fields, {'original' if originals else repr('')}, ({_LATEST_CORRECTION})"
    numbers = iter(numbers)
    while batch := list(islice(numbers, _NUMBERS_PER_QUERY)):
        query = f"SELECT {columns} FROM records WHERE number IN ({','.join('?' * len(batch))})"
        rows = {row[0]: row for row in db.execute(query, batch)}
        yield from map(rows.__getitem__, batch)


def live_numbers(db: Connection) -> list[int]:
    """Every record that is not withdrawn, in order."""
    query = "SELECT number FROM records EXCEPT SELECT record FROM withdrawals ORDER BY 1"
    return [number for (number,) in db.execute(query)]


def live_count(db: Connection) -> int:
    """How many records are not withdrawn."""
    query = "SELECT (SELECT count(*) FROM records) - count(DISTINCT record) FROM withdrawals"
    return int(db.execute(query).fetchone()[0])


def is_live(db: Connection, number: int) -> bool:
    """Whether the record exists and is not withdrawn."""
    query = """
        SELECT 1 FROM records WHERE number = :number
        AND NOT EXISTS (SELECT 1 FROM withdrawals WHERE record = :number)
    """
    return db.execute(query, {"number": number}).fetchone() is not None


def fetch_imported(db: Connection, numbers: Iterable[int]) -> Iterator[Record]:
    """The records as their sources last gave them: with their originals, and uncorrected."""
    return (decode(*row[:3]) for row in _rows(db, numbers, originals=True))


def with_source_ids(db: Connection, ids: Iterable[str]) -> Iterator[tuple[str, int, int]]:
    """(source id, source, number) for every record whose source gave it one of these ids."""
    query = """
        SELECT key, source, number FROM records
        WHERE key IN (SELECT value FROM json_each(?)) AND source != 0  -- Not of an undone import.
    """
    return db.execute(query, (orjson.dumps(list(filter(None, ids))).decode(),))


def with_digest(db: Connection, source: int, source_id: str, digest: int) -> int | None:
    """The number of the source's record that has this id and exactly this content, if any."""
    query = "SELECT number FROM records WHERE key = ? AND source = ? AND digest = ?"
    row = db.execute(query, (source_id, source, digest)).fetchone()
    return int(row[0]) if row else None


def by_column(db: Connection, source: int, column: str) -> dict[str, int]:
    """The numbers of the source's records, by their value in a column."""
    query = "SELECT json_extract(fields, ?), number FROM records WHERE source = ?"
    return dict(db.execute(query, (f'$.columns."{column}"', source)))


def source_of(db: Connection, number: int) -> int:
    """The record's source number: 0 if there is no such record, or if its import was undone."""
    row = db.execute("SELECT source FROM records WHERE number = ?", (number,)).fetchone()
    return int(row[0]) if row else 0


def number_of(db: Connection, id: str) -> int:
    """The number of a record that is in the catalog, withdrawn or not."""
    if not source_of(db, number := RECORD_IDS.number(id)):
        raise RECORD_IDS.not_found(id)
    return number


def of_source(db: Connection, source: int) -> list[int]:
    query = "SELECT number FROM records WHERE source = ? ORDER BY number"
    return [number for (number,) in db.execute(query, (source,))]
