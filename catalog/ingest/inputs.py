"""What can be given to an import, and what is learnt of each file as it is read."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from catalog.errors import CatalogError, UnreadableError
from catalog.formats import round_trip
from catalog.formats.detecting import DOCUMENTS
from catalog.formats.mapper import target_called
from catalog.formats.walking import Failure, Reading, Walker
from catalog.model import cleaning
from catalog.model.record import FIELDS, Record
from catalog.model.reports import Incomplete, Notice, Reject
from catalog.support.progress import Progress

Input = str | os.PathLike[str] | Iterable[Mapping[str, object]]

LISTED = 1000
_PREVIEWED = 3


def walker_for(
    inputs: Sequence[Input],
    encoding: str | None,
    columns: Mapping[str, str],
    progress: Progress,
    instance: Path,
) -> Walker:
    """A mistyped path, encoding or field stops the import before anything is touched."""
    for path in (Path(given) for given in inputs if isinstance(given, str | os.PathLike)):
        try:
            mode = path.stat().st_mode
        except OSError as error:
            raise UnreadableError(f"Cannot import {path}: {error.strerror}.") from error
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise UnreadableError(f"Cannot import {path}: it is not a file or a folder.")
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise CatalogError(f"{encoding!r} is not a known encoding.") from error
    targets = {name: target_called(given) for name, given in columns.items()}
    return Walker(encoding, targets, progress, instance.resolve())


class _CallersError(Exception):
    """Carries an error of the caller's own iterable past the code that explains ours."""


@contextmanager
def with_callers_errors() -> Iterator[None]:
    """An error that an iterable raises within the block comes out of it as it was."""
    try:
        yield
    except _CallersError as carrier:
        error = carrier.args[0]
    else:
        return
    raise error


@dataclass(frozen=True)
class _Dicts:
    given: Iterable[Mapping[str, object]]

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        try:
            yield from self.given
        except Exception as error:
            raise _CallersError(error) from error


def readings(
    inputs: Sequence[Input], walker: Walker, may_read_again: bool
) -> Iterator[tuple[Reading | Failure, Path | None]]:
    """Every file in the inputs, with its path as it was given. Dicts have none."""
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            for found in walker.walk(Path(given)):
                yield found, Path(given, *found.name.split("/")[1:])
        else:
            dicts = _Dicts([given] if isinstance(given, Mapping) else given)
            yield walker.read_dicts(list(dicts) if may_read_again else dicts), None


def location(path: Path | None) -> str:
    """Where a file lies, however it was named."""
    return cleaning.unicode(os.path.realpath(path)) if path else ""


@dataclass
class File:
    """One file, or several documents. All is known of it once its `rows` have been gone through."""

    name: str
    format: str
    family: str
    mapping: Mapping[str, str]
    count: int = 0
    first: list[Record] = field(default_factory=list)
    rejected: int = 0
    rejects: list[Reject] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    columns: dict[str, str | None] = field(default_factory=dict)
    """Each column or tag, with the field that it can fill."""
    displaced: dict[str, str] = field(default_factory=dict)
    """Those that are mapped to private, with the field that each would have filled."""
    kept_columns: dict[str, str] = field(default_factory=dict)
    """Those that filled no field in some record."""
    deletions: dict[str, Record] = field(default_factory=dict)
    """By id, the records that are deleted, and do not come again further down."""
    _empty_fields: tuple[str, ...] = tuple(FIELDS)

    @staticmethod
    def of(reading: Reading, mapping: Mapping[str, str]) -> "File":
        return File(reading.name, reading.format.name, reading.format.family, mapping)

    @property
    def header(self) -> dict[str, str | None]:
        """Like `columns`, but also true of our own exports, whose cells need no crosswalk."""
        header = self.columns
        if round_trip.is_ours(header):
            header = {name: name for name in header if name in FIELDS}
        filled = set(FIELDS) - {*self._empty_fields, *header.values()}
        return dict.fromkeys(self.kept_columns) | {name: name for name in sorted(filled)} | header

    @property
    def is_incomplete(self) -> bool:
        return any(isinstance(notice, Incomplete) for notice in self.notices)

    def rows(self, reading: Reading) -> Iterator[Record]:
        """All records but the deletions. Raises `UnreadableError` if there are only rejects."""
        count, rejected, first = self.count, self.rejected, None
        try:
            for entry in reading.entries:
                if isinstance(entry, Record):
                    if self._note(entry):
                        yield entry
                elif isinstance(entry, Reject):
                    first = first or entry
                    self.rejected += 1
                    self.rejects += [entry][: LISTED - len(self.rejects)]
                elif len(self.notices) < LISTED or isinstance(entry, Incomplete):
                    is_one_of_many = self.family == DOCUMENTS
                    self.notices.append(
                        replace(entry, place=reading.name) if is_one_of_many else entry
                    )
        finally:
            self.columns |= reading.mapper.columns
            self.displaced |= reading.mapper.displaced
        if first and self.count == count:
            self.rejected, self.rejects = rejected, self.rejects[:rejected]
            cause = f"no record is usable; {first.place}: {first.cause}"
            raise UnreadableError(f"Cannot import {reading.name}: {cause}.")

    def _note(self, record: Record) -> bool:
        """Whether it is a row, and not a deletion."""
        self.count += 1
        if record.status == "deleted" and record.source_id:
            self.deletions[record.source_id] = record
            return False
        if self.deletions:
            self.deletions.pop(record.source_id, None)
        if len(self.first) < _PREVIEWED:
            self.first.append(record)
        self.kept_columns.update(record.columns)
        for name in self._empty_fields:
            if getattr(record, name):
                self._empty_fields = tuple(n for n in self._empty_fields if n != name)
        return True
