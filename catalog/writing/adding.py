"""Imports files or dicts, and accounts for every record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from catalog.errors import UnreadableError
from catalog.formats.detecting import DOCUMENTS
from catalog.formats.walking import Failure, Reading, Walker
from catalog.record import Record
from catalog.reports import FileReport, ImportReport, Notice
from catalog.spool import Spool
from catalog.store import importing, records
from catalog.store.database import savepoint
from catalog.store.duplicates import likely_duplicates
from catalog.writing.editor import Editor
from catalog.writing.inputs import Input, Tally, readings

_ERRORS_SHOWN = 3


def add(
    editor: Editor, inputs: Sequence[Input], source: str | None, walker: Walker
) -> ImportReport:
    """A file that cannot be read is left out whole. If none can be, that is an error."""
    with Spool[Record]() as documents:
        run = _Import(editor, source, documents)
        for found in readings(inputs, walker):
            run.take(found)
        run.store_documents()
    errors = [report.error for report in run.reports if report.error]
    if inputs and len(errors) == len(run.reports):
        more = f" {len(errors):,} files failed in all." if len(errors) > _ERRORS_SHOWN else ""
        raise UnreadableError(" ".join(errors[:_ERRORS_SHOWN]) + more or "Found no file to import.")
    editor.reindex(sorted(run.changed - records.withdrawn_numbers(editor.db)))
    duplicates = likely_duplicates(editor.db, run.changed) if run.changed else []
    return ImportReport(tuple(run.reports), tuple(duplicates))


class _Import:
    """Each export is merged by itself. Documents are gathered, and merged as one file's records."""

    def __init__(self, editor: Editor, source: str | None, documents: Spool[Record]) -> None:
        self.editor, self.source, self.documents = editor, source, documents
        self.reports: list[FileReport] = []
        self.changed: set[int] = set()
        self.origins: set[str] = set()
        self.of_documents = Tally()

    def take(self, found: Reading | Failure) -> None:
        try:
            if isinstance(found, Failure):
                raise UnreadableError(found.error)
            if found.format.family == DOCUMENTS:
                self._hold_document(found)
            else:
                tally = Tally()
                taken = tally.records(found.entries, found.name)
                self._store(taken, tally, found.name, found.format.name, found.format.family)
        except UnreadableError as error:
            was_named = "/" not in found.name
            self.reports.append(FileReport(found.name, error=str(error), was_named=was_named))

    def store_documents(self) -> None:
        if self.origins:
            name = min(self.origins) if len(self.origins) == 1 else DOCUMENTS
            self._store(self.documents.replayed(), self.of_documents, name, DOCUMENTS, DOCUMENTS)

    def _hold_document(self, reading: Reading) -> None:
        entries = (
            replace(entry, place=reading.name) if isinstance(entry, Notice) else entry
            for entry in reading.entries
        )
        for record in self.of_documents.records(entries, reading.name):
            self.documents.put(record)
            self.origins.add(reading.name.partition("/")[0])

    def _store(
        self, taken: Iterable[Record], tally: Tally, name: str, format: str, family: str
    ) -> None:
        with savepoint(self.editor.db):
            merge = importing.merge(self.editor.db, taken, self.source, name, family)
        self.changed.update(merge.added, merge.updated)
        public = self.editor.settings.public.columns
        report = FileReport(
            name=name,
            format=format,
            source=merge.source,
            is_new_source=merge.is_new_source,
            added=len(merge.added),
            updated=len(merge.updated),
            unchanged=merge.unchanged,
            rejected=tally.rejected,
            shared_ids=merge.shared_ids,
            rejects=tuple(tally.rejects),
            notices=tuple(tally.notices),
            private_columns=tuple(name for name in tally.columns if name.lower() not in public),
        )
        self.reports.append(report)
