"""Applies a file to its source: its linked rows or documents, deletions and private columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from catalog.formats.crosswalk import column_key
from catalog.formats.detection import DOCUMENTS
from catalog.formats.visibility import FLAGS
from catalog.ingest import deletions
from catalog.ingest.changeset import Changeset, RecordInserter
from catalog.ingest.column_mappings import private_names
from catalog.ingest.field_overlay import WHOLE_RECORD_FAMILIES, Overlay, attach_document
from catalog.ingest.linkage.links import Links, PossibleLink
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.linkage.thresholds import is_few
from catalog.ingest.private_columns import (
    made_private,
    newly_private,
    private_corrections,
    still_public,
)
from catalog.ingest.report_builder import ReportBuilder
from catalog.model.record import Record
from catalog.model.reports import Notice, Outcome
from catalog.store import corrections, document_paths, records, withdrawals
from catalog.store.records import digest, encode
from catalog.store.sources import SourceRow


class FileImport:
    """Call one of `add_all`, `apply` and `apply_documents`, and then `finish`."""

    def __init__(self, changeset: Changeset, source: SourceRow, report: ReportBuilder) -> None:
        self.changeset, self.db, self.source = changeset, changeset.db, source
        self.report, self.file = report, report.file
        self.present: set[int] = set()
        """The stored records that the file has."""
        self._inserter = RecordInserter(changeset, source.number)
        self._withdrawn = withdrawals.of_source(self.db, source.number)
        self._digests: set[int] = set()
        self._ids: set[str] = set()
        self._reused_ids = 0

    def add_all(self, rows: Iterable[Record]) -> None:
        """Add every row, for a new source that has no records to link to."""
        with self._inserter:
            for row in rows:
                self._add(row)

    def apply(self, rows: Rows, links: Links) -> None:
        overlay = Overlay.of(self.file, self.source.profile)
        self._digests.update(rows.digests[position] for position in links.records)
        with self._inserter:
            for position, id in enumerate(rows.ids):
                if position not in links.records:
                    self._add(rows[position], links.possible.get(position), id in links.known_ids)
                    continue
                number = links.records[position]
                self._register_id(id)
                if (
                    position in links.identical
                    and position not in rows.suppressed
                    and number not in self._withdrawn
                ):
                    self.present.add(number)
                    self.report.counts["unchanged"] += 1
                else:
                    self._update(number, rows[position], overlay.merge)

    def apply_documents(
        self, rows: Rows, positions: Sequence[int], paths: Sequence[str], links: Links
    ) -> None:
        """A document that is linked to a record at another path has moved, unless it is a copy."""
        private = self._private_document_columns()
        self._digests.update(rows.digests[i] for i in positions if i in links.records)
        added = {}
        with self._inserter:
            for position in positions:
                row = made_private(rows[position], private)
                if position not in links.records:
                    added[self._add(row, links.possible.get(position))] = paths[position]
                    continue
                number = links.records[position]
                (stored,) = records.fetch_imported(self.db, [number])
                old_path = document_paths.of(self.db, number)
                if old_path == paths[position] or (
                    old_path and row.text == stored.text and Path(old_path).exists()
                ):
                    row = replace(row, original=stored.original)
                else:
                    self.changeset.set_path(number, paths[position])
                self._update(number, row, self._merge_document)
        for number in filter(None, added):
            self.changeset.set_path(number, added[number])

    def finish(self) -> None:
        self._apply_deletions()
        self._make_remaining_private()
        self.report.made_private = [] if self.report.is_new_source else list(self._newly_private)
        profile, file = self.source.profile, self.file
        columns = {**profile.columns.get(file.family, {}), **file.effective_columns}
        are_unique = is_few(self._reused_ids, file.count) or file.family == DOCUMENTS
        updated = replace(
            profile,
            mapping=file.mapping,
            columns={**profile.columns, file.family: columns},
            displaced={**profile.displaced, **file.displaced, **self._newly_private},
            has_unique_ids=profile.has_unique_ids and are_unique,
        )
        self.changeset.set_profile(self.source, updated)

    def _add(
        self, row: Record, possible: PossibleLink | None = None, has_known_id: bool = False
    ) -> int:
        """Returns the record's number, or 0 for a repeat of an earlier row."""
        fields = encode(row)
        if (row_digest := digest(row, fields)) in self._digests:
            self.report.counts["unchanged"] += 1
            return 0
        self._digests.add(row_digest)
        is_shared = self._register_id(row.source_id) or has_known_id
        self.report.shared_ids += is_shared and self.file.family != DOCUMENTS
        number = self._inserter.add(row, fields, row_digest)
        self.present.add(number)
        is_held = bool(
            possible and possible.may_be_same_item and self._is_suppressed(possible.record)
        )
        if row.status or is_held:
            self._inserter.flush()
            self.changeset.withdraw(number, "source" if row.status else "doubtful")
        if possible:
            self.changeset.log_doubtful_pair(number, possible.record, possible.by)
            (other,) = records.fetch(self.db, [possible.record])
            if (
                row.status
                and possible.may_be_same_item
                and self.changeset.withdraw(possible.record, "source")
            ):
                self.report.count("withdrawn", possible.record, other)
            self.report.add_pair(number, row, other, possible.by, is_held)
        self.report.count("withdrawn" if row.status or is_held else "added", number, row)
        return number

    def _update(self, number: int, row: Record, merge: Callable[[Record, Record], Record]) -> None:
        self.present.add(number)
        (stored,) = records.fetch_imported(self.db, [number])
        record = merge(stored, row)
        has_changed = digest(record, encode(record)) != digest(stored, encode(stored))
        if has_changed or (record.is_document and record.original != stored.original):
            self._store(number, stored, record)
        outcome: Outcome = "updated" if has_changed else "unchanged"
        if row.status:
            outcome = "withdrawn" if self.changeset.withdraw(number, "source") else outcome
        elif number in self._withdrawn and self.changeset.reinstate(number, self._causes_cleared):
            outcome = "reinstated"
        self.report.count(outcome, number, record, stored, corrections.of(self.db, number))

    def _store(self, number: int, stored: Record, record: Record) -> None:
        self.changeset.update(number, stored, record)
        private = self._newly_private
        if private and (edits := private_corrections(self.db, number, private)):
            self.changeset.correct(number, edits)

    @cached_property
    def _newly_private(self) -> dict[str, str]:
        return newly_private(self.file, self.source.profile)

    def _merge_document(self, stored: Record, document: Record) -> Record:
        is_described = self.source.profile.columns.keys() - {DOCUMENTS}
        return attach_document(stored, document) if is_described else document

    def _register_id(self, id: str) -> bool:
        """Returns whether an earlier row of the file has the id."""
        is_reused = id in self._ids
        self._reused_ids += is_reused
        if id:
            self._ids.add(id)
        return is_reused

    def _is_suppressed(self, number: int) -> bool:
        """Whether the record is withdrawn for any cause but absence from a sync."""
        return bool(set(withdrawals.causes(self.db, number)) - {"absent"})

    @cached_property
    def _causes_cleared(self) -> list[withdrawals.Cause]:
        """The withdrawal causes that a row clears: suppression only if the file could mark it."""
        has_flag_column = not FLAGS.keys().isdisjoint(map(column_key, self.file.effective_columns))
        can_suppress = self.file.family in WHOLE_RECORD_FAMILIES or has_flag_column
        return ["absent", "source"] if can_suppress else ["absent"]

    def _apply_deletions(self) -> None:
        numbers = list(deletions.deleted(self.db, self.file, self.source))
        for number, record in zip(numbers, records.fetch(self.db, numbers), strict=True):
            self.present.add(number)
            was_public = self.changeset.withdraw(number, "source")
            self.report.count("withdrawn" if was_public else "unchanged", number, record)
        if (unknown := len(self.file.deletions) - len(numbers)) > 0:
            self.report.counts["unchanged"] += unknown
            cause = f"{unknown:,} of its records are marked as deleted, and were left out"
            self.file.notices.append(Notice("deletions", cause))

    def _make_remaining_private(self) -> None:
        """Apply the newly private columns to the source's records that the file lacks."""
        for number, stored, record in still_public(self.db, self.source, self._newly_private):
            if number not in self.present:
                self._store(number, stored, record)
                self.report.count("updated", number, record, stored)

    def _private_document_columns(self) -> dict[str, str]:
        """The private columns that still fill a field: documents are read without a mapping."""
        private = private_names(self.file.mapping)
        return {
            n: field for n, field in self.file.columns.items() if field and column_key(n) in private
        }
