"""Carries out the plan for one file: adds, updates, withdraws and reinstates its records."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from catalog.formats.crosswalk import plain
from catalog.formats.detecting import DOCUMENTS
from catalog.formats.visibility import FLAGS
from catalog.ingest import deletions
from catalog.ingest.changeset import Additions, Changeset
from catalog.ingest.mappings import private_names
from catalog.ingest.matches import Doubt, MatchResult
from catalog.ingest.outcomes import Outcomes
from catalog.ingest.overlay import (
    WHOLE_RECORDS,
    Overlay,
    with_text_of,
)
from catalog.ingest.private_columns import (
    made_private,
    newly_private,
    private_corrections,
    still_public,
)
from catalog.ingest.rows import Rows
from catalog.ingest.thresholds import is_few
from catalog.model.record import Record
from catalog.model.reports import Notice, Outcome
from catalog.store import corrections, document_paths, records, withdrawals
from catalog.store.records import digest, encode
from catalog.store.sources import SourceRow


class FileImport:
    """One file into one source. Call `add_all`, `apply` or `apply_documents`, and then `finish`."""

    def __init__(self, changeset: Changeset, source: SourceRow, outcomes: Outcomes) -> None:
        self.changeset, self.db, self.source = changeset, changeset.db, source
        self.outcomes, self.file = outcomes, outcomes.file
        self.present: set[int] = set()
        """The stored records that the file has."""
        self._additions = Additions(changeset, source.number)
        self._withdrawn = withdrawals.of_source(self.db, source.number)
        self._digests: set[int] = set()
        self._ids: set[str] = set()
        self._reused_ids = 0

    def add_all(self, rows: Iterable[Record]) -> None:
        """For a new source, which has nothing to match."""
        with self._additions:
            for row in rows:
                self._add(row)

    def apply(self, rows: Rows, matches: MatchResult) -> None:
        overlay = Overlay.of(self.file, self.source.profile)
        self._digests.update(rows.digests[at] for at in matches.records)
        with self._additions:
            for at, id in enumerate(rows.ids):
                if at not in matches.records:
                    self._add(rows[at], matches.doubts.get(at), id in matches.known_ids)
                    continue
                number = matches.records[at]
                self._note_id(id)
                if (
                    at in matches.identical
                    and at not in rows.hidden
                    and number not in self._withdrawn
                ):
                    self.present.add(number)
                    self.outcomes.counts["unchanged"] += 1
                else:
                    self._update(number, rows[at], overlay.applied)

    def apply_documents(
        self, rows: Rows, positions: Sequence[int], paths: Sequence[str], matches: MatchResult
    ) -> None:
        """A document that is matched elsewhere has moved there, unless it is only a copy."""
        private = self._remembered_private()
        self._digests.update(rows.digests[at] for at in positions if at in matches.records)
        added = {}
        with self._additions:
            for at in positions:
                row = made_private(rows[at], private)
                if at not in matches.records:
                    added[self._add(row, matches.doubts.get(at))] = paths[at]
                    continue
                number = matches.records[at]
                (stored,) = records.fetch_imported(self.db, [number])
                was_at = document_paths.of(self.db, number)
                if was_at == paths[at] or (
                    was_at and row.text == stored.text and Path(was_at).exists()
                ):
                    row = replace(row, original=stored.original)
                else:
                    self.changeset.move(number, paths[at])
                self._update(number, row, self._with_document)
        for number in filter(None, added):
            self.changeset.move(number, added[number])

    def finish(self) -> None:
        self._obey_deletions()
        self._keep_private()
        self.outcomes.made_private = [] if self.outcomes.is_new_source else list(self._private)
        profile, file = self.source.profile, self.file
        columns = {**profile.columns.get(file.family, {}), **file.header}
        are_unique = is_few(self._reused_ids, file.count) or file.family == DOCUMENTS
        learnt = replace(
            profile,
            mapping=file.mapping,
            columns={**profile.columns, file.family: columns},
            displaced={**profile.displaced, **file.displaced, **self._private},
            has_unique_ids=profile.has_unique_ids and are_unique,
        )
        self.changeset.remember(self.source, learnt)

    def _add(self, row: Record, doubt: Doubt | None = None, has_known_id: bool = False) -> int:
        """Returns the record's number, or 0 for a row that the file has had before."""
        fields = encode(row)
        if (own := digest(row, fields)) in self._digests:
            self.outcomes.counts["unchanged"] += 1
            return 0
        self._digests.add(own)
        is_shared = self._note_id(row.source_id) or has_known_id
        self.outcomes.shared_ids += is_shared and self.file.family != DOCUMENTS
        number = self._additions.add(row, fields, own)
        self.present.add(number)
        is_held = bool(doubt and doubt.may_be_same_item and self._is_hidden(doubt.record))
        if row.status or is_held:
            self._additions.flush()
            self.changeset.withdraw(number, "source" if row.status else "doubtful")
        if doubt:
            self.changeset.pair(number, doubt.record, doubt.by)
            (other,) = records.fetch(self.db, [doubt.record])
            if (
                row.status
                and doubt.may_be_same_item
                and self.changeset.withdraw(doubt.record, "source")
            ):
                self.outcomes.note("withdrawn", doubt.record, other)
            self.outcomes.note_pair(number, row, other, doubt.by, is_held)
        self.outcomes.note("withdrawn" if row.status or is_held else "added", number, row)
        return number

    def _update(self, number: int, row: Record, merged: Callable[[Record, Record], Record]) -> None:
        self.present.add(number)
        (stored,) = records.fetch_imported(self.db, [number])
        record = merged(stored, row)
        has_changed = digest(record, encode(record)) != digest(stored, encode(stored))
        if has_changed or (record.is_document and record.original != stored.original):
            self._store(number, stored, record)
        outcome: Outcome = "updated" if has_changed else "unchanged"
        if row.status:
            outcome = "withdrawn" if self.changeset.withdraw(number, "source") else outcome
        elif number in self._withdrawn and self.changeset.reinstate(number, self._lifted):
            outcome = "reinstated"
        self.outcomes.note(outcome, number, record, stored, corrections.of(self.db, number))

    def _store(self, number: int, stored: Record, record: Record) -> None:
        self.changeset.update(number, stored, record)
        if self._private and (edits := private_corrections(self.db, number, self._private)):
            self.changeset.correct(number, edits)

    @cached_property
    def _private(self) -> dict[str, str]:
        return newly_private(self.file, self.source.profile)

    def _with_document(self, stored: Record, document: Record) -> Record:
        is_described = self.source.profile.columns.keys() - {DOCUMENTS}
        return with_text_of(stored, document) if is_described else document

    def _note_id(self, id: str) -> bool:
        """Whether another row of the file has it."""
        is_reused = id in self._ids
        self._reused_ids += is_reused
        if id:
            self._ids.add(id)
        return is_reused

    def _is_hidden(self, number: int) -> bool:
        return bool(set(withdrawals.causes(self.db, number)) - {"absent"})

    @cached_property
    def _lifted(self) -> list[withdrawals.Cause]:
        """A row ends its record's suppression only if the file has a way to say that it goes on."""
        has_a_say = self.file.family in WHOLE_RECORDS or not FLAGS.keys().isdisjoint(
            map(plain, self.file.header)
        )
        return ["absent", "source"] if has_a_say else ["absent"]

    def _obey_deletions(self) -> None:
        numbers = list(deletions.deleted(self.db, self.file, self.source))
        for number, record in zip(numbers, records.fetch(self.db, numbers), strict=True):
            self.present.add(number)
            was_public = self.changeset.withdraw(number, "source")
            self.outcomes.note("withdrawn" if was_public else "unchanged", number, record)
        if (unknown := len(self.file.deletions) - len(numbers)) > 0:
            self.outcomes.counts["unchanged"] += unknown
            cause = f"{unknown:,} of its records are marked as deleted, and were left out"
            self.file.notices.append(Notice("deletions", cause))

    def _keep_private(self) -> None:
        """A column that is made private is so in the records that the file lacks, too."""
        for number, stored, record in still_public(self.db, self.source, self._private):
            if number not in self.present:
                self._store(number, stored, record)
                self.outcomes.note("updated", number, record, stored)

    def _remembered_private(self) -> dict[str, str]:
        """Documents are read before their source is known, and so without its mapping."""
        private = private_names(self.file.mapping)
        return {n: field for n, field in self.file.columns.items() if field and plain(n) in private}
