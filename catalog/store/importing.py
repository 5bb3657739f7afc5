"""Merges a file's records into the store, destroying nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from sqlite3 import Connection

from catalog.record import Record, stamp_of
from catalog.spool import Spool
from catalog.store import sources, versions
from catalog.store.identity import PLAUSIBLE, SAME, clues, key_of, likeness
from catalog.store.records import all_versions, decode, digest, encode

_CANDIDATES = 20
_STAMP = re.compile(r"r([0-9]{1,15})-\w+")


@dataclass
class Merge:
    """What was decided for one file. `added` and `updated` hold record numbers."""

    source: str | None = None
    is_new_source: bool = False
    added: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)
    unchanged: int = 0
    shared_ids: int = 0
    """Added records whose id already named another work of this source."""


def merge(
    db: Connection, records: Iterable[Record], source: str | None, name: str, family: str
) -> Merge:
    """Without a `source`, use the one that the records repeat, or else a new one called `name`."""
    result = Merge()
    records = _without_our_own(db, records, result)
    first = next(records, None)
    if first is None:
        return result
    records = chain([first], records)
    with Spool[Record]() as voters, Spool[Record]() as waiting:
        source = source or sources.repeated_source(db, voters.copying(records), family)
        result.source = source or sources.unused_name(db, name)
        number = sources.source_number(db, result.source)
        result.is_new_source = number is None
        merger = _Merger(db, number or sources.add_source(db, result.source, family), result)
        for record in chain(voters.replayed(), records):
            # A changed record waits, so that it cannot claim one that comes later unchanged.
            if not merger.take_if_plain(record):
                waiting.put(record)
        for record in waiting.replayed():
            merger.take(record)
    return result


def _without_our_own(db: Connection, records: Iterable[Record], result: Merge) -> Iterator[Record]:
    """A record that this catalog exported goes back to where it came from, whatever its source."""
    newest, claimed = _newest(db), set()
    for record in records:
        if not (record.stamp and (found := _STAMP.fullmatch(record.stamp))):
            yield record
            continue
        number = int(found[1])
        history = all_versions(db, number) if number <= newest else []
        exported = [version for version in history if stamp_of(version) == record.stamp]
        if exported and any(versions.overlaid(v, record) is v for v in [*exported, history[-1]]):
            result.unchanged += 1
        elif exported and number not in claimed and likeness(exported[-1], record) >= PLAUSIBLE:
            versions.update(db, number, versions.overlaid(history[-1], record))
            result.updated.append(number)
        else:
            yield record  # Another catalog's, or a row that was copied to describe a new work.
        claimed.add(number)


def _newest(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(number), 0) FROM records").fetchone()[0])


class _Merger:
    """Each stored record is claimed by at most one record of the file."""

    def __init__(self, db: Connection, source: int, result: Merge) -> None:
        self.db, self.source, self.result = db, source, result
        self.newest = _newest(db)
        self.claimed: set[int] = set()
        self.keys: set[str] = set()

    def take_if_plain(self, record: Record) -> bool:
        """Whether the record was plainly new or plainly unchanged, and so is dealt with."""
        key = key_of(record)
        is_repeated, is_new_source = key in self.keys, self.result.is_new_source
        self.keys.add(key)
        if (is_repeated or not is_new_source) and self._is_stored(key, record):
            return True
        if is_new_source or (record.source_id and not self._rivals(key)):
            self._add(record, shares_id=is_repeated)
            return True
        return False

    def take(self, record: Record) -> None:
        key = key_of(record)
        if self._is_stored(key, record):
            return
        rivals = self._rivals(key)
        number = self._best(record, rivals, PLAUSIBLE)
        if not (rivals or record.source_id):
            missing = {n: old for clue in clues(record) for n, old in self._missing.get(clue, ())}
            number = self._best(record, missing.items(), SAME)
        if number:
            versions.update(self.db, number, record)
            self.claimed.add(number)
            self.result.updated.append(number)
        else:
            self._add(record, shares_id=True)

    def _add(self, record: Record, shares_id: bool) -> None:
        self.result.added.append(versions.insert(self.db, self.source, record))
        self.result.shared_ids += shares_id and bool(record.source_id)

    def _is_stored(self, key: str, record: Record) -> bool:
        query = "SELECT number FROM records WHERE key = ? AND source = ? AND digest = ?"
        row = self.db.execute(query, (key, self.source, digest(record, encode(record)))).fetchone()
        if row:
            self.claimed.add(row[0])
            self.result.unchanged += 1
        return row is not None

    def _rivals(self, key: str) -> list[tuple[int, str]]:
        query = "SELECT number, fields FROM records WHERE key = ? AND source = ? LIMIT ?"
        return self.db.execute(query, (key, self.source, _CANDIDATES)).fetchall()

    def _best(self, record: Record, rivals: Iterable[tuple[int, str]], enough: float) -> int:
        """The number of the likest stored record that is still free, or 0."""
        alike = [
            (likeness(decode(number, stored), record), number)
            for number, stored in rivals
            if number <= self.newest and number not in self.claimed
        ]
        best, number = max(alike, default=(0, 0))
        return number if best >= enough else 0

    @cached_property
    def _missing(self) -> dict[object, list[tuple[int, str]]]:
        """The source's records without ids that the file no longer has, by their clues.

        A correction can change such a record's key. But only in a file that repeats most of its
        source is a record's absence a sign that it was corrected.
        """
        query = "SELECT number, key FROM records WHERE source = ? AND number <= ?"
        stored = self.db.execute(query, (self.source, self.newest)).fetchall()
        absent = [number for number, key in stored if key not in self.keys]
        missing: dict[object, list[tuple[int, str]]] = {}
        for number in absent if 2 * len(absent) <= len(stored) else ():
            query = "SELECT fields FROM records WHERE number = ?"
            (fields,) = self.db.execute(query, (number,)).fetchone()
            if not (old := decode(number, fields)).source_id:
                for clue in clues(old):
                    if len(holders := missing.setdefault(clue, [])) < _CANDIDATES:
                        holders.append((number, fields))
        return missing
