"""Collects a file's columns, counts, rejects, notices and deletions while its records are read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from catalog.errors import UnreadableError
from catalog.formats import round_trip
from catalog.formats.detection import DOCUMENTS
from catalog.formats.walker import RecordStream
from catalog.model.record import FIELDS, Record
from catalog.model.reports import Incomplete, Notice, Reject

MAX_LISTED = 1000
"""The most rejects, notices, examples or pairs that a file's report lists."""
_PREVIEWED = 3


@dataclass
class FileInfo:
    """One file, or several documents. It is complete once `rows` has been exhausted."""

    name: str
    format: str
    family: str
    """The format family."""
    mapping: Mapping[str, str]
    count: int = 0
    first_records: list[Record] = field(default_factory=list)
    rejected: int = 0
    rejects: list[Reject] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    columns: dict[str, str | None] = field(default_factory=dict)
    """Each column or tag, with the field that it can fill."""
    displaced: dict[str, str] = field(default_factory=dict)
    """The columns that are mapped to private, with the field that each would have filled."""
    unmapped_columns: dict[str, str] = field(default_factory=dict)
    """The columns that filled no field in some record."""
    deletions: dict[str, Record] = field(default_factory=dict)
    """By id, the records that the file marks as deleted and does not list again later."""
    _empty_fields: tuple[str, ...] = tuple(FIELDS)

    @staticmethod
    def of(reading: RecordStream, mapping: Mapping[str, str]) -> "FileInfo":
        return FileInfo(reading.name, reading.format.name, reading.format.family, mapping)

    @property
    def effective_columns(self) -> dict[str, str | None]:
        """`columns`, plus what records filled without a crosswalk, as our own exports do."""
        columns = self.columns
        if round_trip.is_catalog_export(columns):
            columns = {name: name for name in columns if name in FIELDS}
        filled = set(FIELDS) - {*self._empty_fields, *columns.values()}
        return (
            dict.fromkeys(self.unmapped_columns) | {name: name for name in sorted(filled)} | columns
        )

    @property
    def is_incomplete(self) -> bool:
        return any(isinstance(notice, Incomplete) for notice in self.notices)

    def rows(self, reading: RecordStream) -> Iterator[Record]:
        """All records but the deletions. Raises `UnreadableError` if there are only rejects."""
        count, rejected, first_reject = self.count, self.rejected, None
        try:
            for entry in reading.entries:
                if isinstance(entry, Record):
                    if self._register(entry):
                        yield entry
                elif isinstance(entry, Reject):
                    first_reject = first_reject or entry
                    self.rejected += 1
                    self.rejects += [entry][: MAX_LISTED - len(self.rejects)]
                elif len(self.notices) < MAX_LISTED or isinstance(entry, Incomplete):
                    is_one_of_many = self.family == DOCUMENTS
                    self.notices.append(
                        replace(entry, place=reading.name) if is_one_of_many else entry
                    )
        finally:
            self.columns |= reading.mapper.columns
            self.displaced |= reading.mapper.displaced
        if first_reject and self.count == count:
            self.rejected, self.rejects = rejected, self.rejects[:rejected]
            cause = f"no record is usable; {first_reject.place}: {first_reject.cause}"
            raise UnreadableError(f"Cannot import {reading.name}: {cause}.")

    def _register(self, record: Record) -> bool:
        """Count the record and note what it fills. Returns False for a deletion."""
        self.count += 1
        if record.status == "deleted" and record.source_id:
            self.deletions[record.source_id] = record
            return False
        if self.deletions:
            self.deletions.pop(record.source_id, None)
        if len(self.first_records) < _PREVIEWED:
            self.first_records.append(record)
        self.unmapped_columns.update(record.columns)
        for name in self._empty_fields:
            if getattr(record, name):
                self._empty_fields = tuple(n for n in self._empty_fields if n != name)
        return True
