"""Merges a file's records into the store, destroying nothing."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain
from sqlite3 import Connection
from tempfile import SpooledTemporaryFile
from typing import IO

from catalog.record import Record
from catalog.store import sources
from catalog.store.identity import PLAUSIBLE, key_of, likeness
from catalog.store.records import decode, encode

_CANDIDATES = 20
_SPOOL_IN_MEMORY = 20_000_000


@dataclass
class Merge:
    """What was decided for one file. `added` and `updated` hold record numbers."""

    source: str
    is_new_source: bool
    added: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)
    unchanged: int = 0
    shared_ids: int = 0
    """Added records whose id already named another work of this source."""


def merge(db: Connection, records: Iterable[Record], source: str | None, name: str) -> Merge:
    """Without a `source`, use the one that the records repeat, or else a new one called `name`."""
    known = sources.source_names(db)
    records = iter(records)
    with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
        if source is None and known:
            source = sources.repeated_source(db, _copied(records, spool))
            records = chain(_replayed(spool), records)
        source = source or sources.unused_name(db, name)
        merger = _Merger(db, Merge(source, is_new_source=source not in known))
        for record in records:
            merger.take(record)
        return merger.finish()


class _Merger:
    """Each stored record is claimed by at most one record of the file."""

    def __init__(self, db: Connection, result: Merge) -> None:
        self.db = db
        self.result = result
        self.source = sources.source_number(db, result.source)
        self.newest = db.execute("SELECT coalesce(max(number), 0) FROM records").fetchone()[0]
        self.claimed: set[int] = set()
        self.changed: IO[bytes] = SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115

    def take(self, record: Record) -> None:
        """A changed record waits, so that it cannot claim one that comes later unchanged."""
        key, fields = key_of(record), encode(record)
        if self._is_stored(key, fields):
            return
        if self._rivals(key):
            pickle.dump(record, self.changed)
        else:
            self._add(key, fields, record)

    def finish(self) -> Merge:
        with self.changed:
            for record in _replayed(self.changed):
                key, fields = key_of(record), encode(record)
                if not self._is_stored(key, fields):
                    self._update_or_add(key, fields, record)
        return self.result

    def _is_stored(self, key: str, fields: bytes) -> bool:
        query = "SELECT number FROM records WHERE key = ? AND source = ? AND digest = ?"
        row = self.db.execute(query, (key, self.source, _digest(fields))).fetchone()
        if row:
            self.claimed.add(row[0])
            self.result.unchanged += 1
        return row is not None

    def _rivals(self, key: str) -> list[tuple[int, str]]:
        query = "SELECT number, fields FROM records WHERE key = ? AND source = ? LIMIT ?"
        return self.db.execute(query, (key, self.source, _CANDIDATES)).fetchall()

    def _update_or_add(self, key: str, fields: bytes, record: Record) -> None:
        alike = [
            (likeness(decode(number, stored), record), number)
            for number, stored in self._rivals(key)
            if number <= self.newest and number not in self.claimed
        ]
        best, number = max(alike, default=(0, 0))
        if best >= PLAUSIBLE:
            self._update(number, fields, record)
        else:
            self._add(key, fields, record)
            self.result.shared_ids += bool(record.source_id)

    def _add(self, key: str, fields: bytes, record: Record) -> None:
        cursor = self.db.execute(
            "INSERT INTO records (source, key, digest, fields, original) VALUES (?, ?, ?, ?, ?)",
            (self.source, key, _digest(fields), fields.decode(), record.original),
        )
        assert cursor.lastrowid
        self.result.added.append(cursor.lastrowid)

    def _update(self, number: int, fields: bytes, record: Record) -> None:
        self.db.execute(
            "INSERT INTO earlier_versions"
            " SELECT number, stored, fields, original FROM records WHERE number = ?",
            (number,),
        )
        self.db.execute(
            "UPDATE records SET digest = ?, fields = ?, original = ?, stored = CURRENT_TIMESTAMP"
            " WHERE number = ?",
            (_digest(fields), fields.decode(), record.original, number),
        )
        self.claimed.add(number)
        self.result.updated.append(number)


def _digest(fields: bytes) -> int:
    return int.from_bytes(blake2b(fields, digest_size=8).digest(), signed=True)


def _copied(records: Iterator[Record], spool: IO[bytes]) -> Iterator[Record]:
    for record in records:
        pickle.dump(record, spool)
        yield record


def _replayed(spool: IO[bytes]) -> Iterator[Record]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
