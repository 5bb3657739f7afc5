"""Writes an import's changes to the store, and logs each so that the import can be undone."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict
from sqlite3 import Connection
from typing import Self

from catalog.ingest.corrections import overlaid
from catalog.ingest.linkage.keys import stored_keys
from catalog.model.record import Record
from catalog.store import (
    corrections,
    document_paths,
    imports,
    match_keys,
    records,
    sequences,
    sources,
    versions,
    withdrawals,
)
from catalog.store.bulk import BulkInserter
from catalog.store.corrections import Corrections
from catalog.store.imports import Action, ImportChange
from catalog.store.sources import UNDONE, SourceProfile, SourceRow
from catalog.store.withdrawals import Cause

_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 20_000_000


class Changeset:
    """The changes of one import. `number` is the import's."""

    def __init__(self, db: Connection) -> None:
        self.db, self.number = db, imports.begin(db)
        self._profiles: dict[str, object] = {}

    def update(self, number: int, stored: Record, record: Record) -> None:
        self._log(number, "updated", replace_record(self.db, number, stored, record))

    def correct(self, number: int, edits: Corrections) -> None:
        before = corrections.of(self.db, number)
        corrections.put(self.db, number, after := overlaid(before, edits))
        self._log(number, "corrected", [before, after])

    def set_path(self, number: int, path: str) -> None:
        if (before := document_paths.of(self.db, number)) != path:
            document_paths.put(self.db, number, path)
            self._log(number, "moved", before)

    def withdraw(self, number: int, cause: Cause) -> bool:
        """Returns whether the record was public until now."""
        was_public = not withdrawals.causes(self.db, number)
        if withdrawals.add(self.db, number, cause):
            self._log(number, "withdrew", cause)
        return was_public

    def reinstate(self, number: int, causes: Iterable[Cause]) -> bool:
        """Drop these causes. Returns whether that makes the record public again."""
        dropped = [cause for cause in causes if withdrawals.drop(self.db, number, cause)]
        for cause in dropped:
            self._log(number, "reinstated", cause)
        return bool(dropped) and not withdrawals.causes(self.db, number)

    def log_doubtful_pair(self, number: int, other: int, by: str) -> None:
        self._log(number, "paired", [other, by])

    def revive(self, number: int, source: int, record: Record) -> None:
        """Take a record of an undone import into a source, with its id and corrections."""
        versions.set_source(self.db, number, source)
        match_keys.put(self.db, *stored_keys(record, number, source))
        withdrawals.drop(self.db, number, "undone")
        self._log(number, "revived", None)

    def set_profile(self, source: SourceRow, profile: SourceProfile) -> None:
        self._profiles.setdefault(source.name, asdict(source.profile))
        sources.set_profile(self.db, source.number, profile)

    def finish(self, report: object) -> None:
        imports.finish(self.db, self.number, report, self._profiles)

    def changed(self) -> set[int]:
        """The records that need reindexing."""
        added = imports.added_by(self.db, self.number)
        return {*added, *imports.changed_records(self.db, self.number)}

    def _log(self, number: int, action: Action, detail: object) -> None:
        imports.log(self.db, self.number, ImportChange(number, action, detail))


class RecordInserter:
    """Inserts one file's new records in batches. All are stored when the `with` block ends."""

    def __init__(self, changeset: Changeset, source: int) -> None:
        self.changeset, self.db, self.source = changeset, changeset.db, source
        self._first = self._next = sequences.next_record_number(self.db)
        self._may_revive = sources.size(self.db, UNDONE) > 0
        self._bulk = BulkInserter(self.db)
        self._rows: list[versions.NewRow] = []
        self._match_keys: list[match_keys.MatchKey] = []
        self._title_keys: list[match_keys.TitleKey] = []
        self._characters = 0

    def add(self, record: Record, fields: bytes, digest: int) -> int:
        """Returns the record's number. No other row may refer to it before `flush`."""
        id = record.source_id
        if self._may_revive and (number := records.with_digest(self.db, UNDONE, id, digest)):
            self.changeset.revive(number, self.source, record)
            return number
        number, self._next = self._next, self._next + 1
        self._rows.append((number, self.source, id, digest, fields.decode(), record.original))
        keys, titles = stored_keys(record, number, self.source)
        self._match_keys += keys
        self._title_keys += titles
        self._characters += len(fields)
        if len(self._rows) == _BATCH_RECORDS or self._characters > _BATCH_CHARACTERS:
            self._insert_batch()
        return number

    def flush(self) -> None:
        self._insert_batch()
        self._bulk.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with closing(self._bulk):
            if kind is None:
                self._insert_batch()
                match_keys.put_many(self._bulk, self._match_keys, self._title_keys)
        if kind is None and (added := range(self._first, self._next)):
            imports.log_added(self.db, self.changeset.number, self.source, added)

    def _insert_batch(self) -> None:
        if len(self._title_keys) >= match_keys.BULK_RECORDS:
            match_keys.put_many(self._bulk, self._match_keys, self._title_keys)
            self._match_keys, self._title_keys = [], []
        versions.insert(self._bulk, self._rows)
        self._rows, self._characters = [], 0


def replace_record(db: Connection, number: int, stored: Record, record: Record) -> int:
    """Store a new version with its match keys. Returns the position of the one that it replaces."""
    source = records.source_of(db, number)
    before, after = (stored_keys(version, number, source) for version in (stored, record))
    if before != after:
        match_keys.drop(db, *before)
        match_keys.put(db, *after)
    return versions.update(db, number, record)
