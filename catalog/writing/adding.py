"""Imports files or dicts, and accounts for every record."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from catalog.errors import UnreadableError
from catalog.formats import Entry, read_dicts, read_file
from catalog.record import Record
from catalog.reports import FileReport, ImportReport, Reject
from catalog.store import importing, records
from catalog.store.database import savepoint
from catalog.writing.editor import Editor

Input = str | os.PathLike[str] | Iterable[Mapping[str, object]]

_REJECTS_LISTED = 1000


def require_files(inputs: Sequence[Input]) -> None:
    """A mistyped path stops the import before anything is touched."""
    for path in (Path(given) for given in inputs if isinstance(given, str | os.PathLike)):
        try:
            mode = path.stat().st_mode
        except OSError as error:
            raise UnreadableError(f"Cannot import {path}: {error.strerror}.") from error
        if not stat.S_ISREG(mode):
            raise UnreadableError(f"Cannot import {path}: it is a folder or a pipe, not a file.")


def add(
    editor: Editor, inputs: Sequence[Input], source: str | None, encoding: str | None
) -> ImportReport:
    """A file that cannot be read is left out whole. If none can be, that is an error."""
    reports, changed = [], set()
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            name, entries = Path(given).name, read_file(Path(given), encoding, editor.progress)
        else:
            name, entries = "records", read_dicts([given] if isinstance(given, Mapping) else given)
        try:
            with savepoint(editor.db):
                report, numbers = _add_one(editor, name, entries, source)
        except UnreadableError as error:
            report, numbers = FileReport(name, error=str(error)), []
        reports.append(report)
        changed.update(numbers)
    if reports and all(report.error for report in reports):
        raise UnreadableError(" ".join(str(report.error) for report in reports))
    editor.reindex(sorted(changed - records.withdrawn_numbers(editor.db)))
    return ImportReport(tuple(reports))


def _add_one(
    editor: Editor, name: str, entries: Iterable[Entry], source: str | None
) -> tuple[FileReport, list[int]]:
    tally = _Tally()
    merge = importing.merge(editor.db, tally.records(entries), source, name)
    if tally.rejects and not (merge.added or merge.updated or merge.unchanged):
        first = tally.rejects[0]
        raise UnreadableError(
            f"Cannot import {name}: no record is usable; {first.place}: {first.cause}."
        )
    public = editor.settings.public.columns
    report = FileReport(
        name=name,
        source=merge.source,
        is_new_source=merge.is_new_source,
        added=len(merge.added),
        updated=len(merge.updated),
        unchanged=merge.unchanged,
        rejected=tally.rejected,
        shared_ids=merge.shared_ids,
        rejects=tuple(tally.rejects),
        private_columns=tuple(column for column in tally.columns if column.lower() not in public),
    )
    return report, merge.added + merge.updated


class _Tally:
    """Notes the rejects and the unmapped columns as the records go by."""

    def __init__(self) -> None:
        self.rejects: list[Reject] = []
        self.rejected = 0
        self.columns: dict[str, str] = {}

    def records(self, entries: Iterable[Entry]) -> Iterator[Record]:
        for entry in entries:
            if isinstance(entry, Record):
                self.columns.update(entry.columns)
                yield entry
            else:
                self.rejected += 1
                if self.rejected <= _REJECTS_LISTED:
                    self.rejects.append(entry)
