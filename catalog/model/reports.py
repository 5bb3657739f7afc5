"""The result classes of imports: reports, previews, rejects, log entries, sources, versions."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from catalog.model.record import FIELDS, Record

Outcome = Literal["added", "updated", "unchanged", "withdrawn", "reinstated"]
COUNTS = ("added", "updated", "unchanged", "withdrawn", "reinstated", "rejected")


@dataclass(frozen=True)
class Reject:
    """A record that could not be read, and was skipped.

    Attributes:
        place: Where it is in its file, such as "line 7" or "record 2, byte 840".
        cause: Why it could not be read.
    """

    place: str
    cause: str


@dataclass(frozen=True)
class Notice:
    """A warning that something in a file was guessed or left out.

    Attributes:
        place: What it concerns, such as a line, a record's title, a sheet or "encoding".
        cause: What was guessed or left out.
    """

    place: str
    cause: str


@dataclass(frozen=True)
class Incomplete(Notice):
    """A notice that the file is only part of its source: truncated, or one OAI-PMH page."""


@dataclass(frozen=True)
class Duplicate:
    """A group of records that seem to describe the same work.

    Attributes:
        ids: Their record ids.
        title: The title of the first.
        by: What they have in common.
    """

    ids: tuple[str, ...]
    title: str
    by: str


@dataclass(frozen=True)
class DoubtfulPair:
    """A new record that may be the same as an existing one of its source. Both were kept.

    Attributes:
        id: The new record's id.
        title: Its title, first author and year.
        other: The existing record's id.
        other_title: Its title, first author and year.
        by: What they have in common.
        is_held: Whether the new record was withdrawn, because the existing one is.
    """

    id: str
    title: str
    other: str
    other_title: str
    by: str
    is_held: bool = False


@dataclass(frozen=True)
class Example:
    """A sample of what an import does to a record.

    A report has the first few of each outcome, the first update to each field, and the first
    thousand withdrawals.

    Attributes:
        outcome: What the import does with the record.
        id: The record's id.
        title: Its title.
        changes: For each field or column that an update changes, the start of its old and new text.
        overridden: The changed fields in which a staff correction still takes precedence.
    """

    outcome: Outcome
    id: str
    title: str
    changes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    overridden: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """A decision that the owner must make before an import can go on.

    Attributes:
        about: "source" asks whether the file belongs to `source`. "sync" asks whether so many of
            that source's records should really be withdrawn.
        source: The name of the source in question.
        seen: The evidence, as a sentence for the owner.
    """

    about: Literal["source", "sync"]
    source: str
    seen: str


@dataclass(frozen=True)
class FileReport:
    """What an import did with one file, or with all the documents that went to one source.

    Attributes:
        name: The file's name, with its path if it was found in a folder or archive.
        format: The name of the detected format. None if it could not be detected.
        source: The source's name. None if no record went to one, as with this catalog's export.
        is_new_source: Whether the import created that source.
        added: The number of new records.
        updated: The number of existing records that changed.
        unchanged: The number of existing records that did not change.
        withdrawn: The number deleted, suppressed or held back. After a sync, it includes those that
            the file no longer has.
        reinstated: The number of withdrawn records that became public again.
        rejected: The number of records that could not be read. Each record of the file is in
            exactly one of these six counts.
        shared_ids: The number of added records whose source id already belonged to another work of
            the source. Both were kept.
        doubtful: The number of doubtful pairs.
        pairs: The first thousand doubtful pairs.
        examples: Sample records for each outcome.
        changed: For each field or column, the number of updates that change it.
        rejects: The first thousand rejects.
        notices: The first thousand notices.
        private_columns: The file's columns that are not public.
        made_private: The columns that were public in the source before this import.
        error: Why nothing was imported from the file, or None.
        was_named: False for a file that was only found in a folder or archive.
    """

    name: str
    format: str | None = None
    source: str | None = None
    is_new_source: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    reinstated: int = 0
    rejected: int = 0
    shared_ids: int = 0
    doubtful: int = 0
    pairs: tuple[DoubtfulPair, ...] = ()
    examples: tuple[Example, ...] = ()
    changed: Mapping[str, int] = field(default_factory=dict)
    rejects: tuple[Reject, ...] = ()
    notices: tuple[Notice, ...] = ()
    private_columns: tuple[str, ...] = ()
    made_private: tuple[str, ...] = ()
    error: str | None = None
    was_named: bool = True


@dataclass(frozen=True)
class Preview(FileReport):
    """The report that importing a file would give, with a sample of how the file is read.

    Attributes:
        columns: Each column or tag, with the field that it fills, or None if it is private.
        count: The number of records read from the file.
        records: The first few records.
        question: What the owner must decide before the file can be imported, or None.
    """

    columns: Mapping[str, str | None] = field(default_factory=dict)
    count: int = 0
    records: tuple[Record, ...] = ()
    question: Question | None = None

    def as_report(self) -> FileReport:
        return FileReport(**{f.name: getattr(self, f.name) for f in fields(FileReport)})


@dataclass(frozen=True)
class ImportReport:
    """The result of one import. Its counts are totals over its files.

    Attributes:
        files: A report for each file.
        duplicates: The groups of duplicates that include an added or updated record.
        number: The import's number in the log, by which it is undone.
    """

    files: tuple[FileReport, ...]
    duplicates: tuple[Duplicate, ...] = ()
    number: int = 0

    @property
    def added(self) -> int:
        return sum(file.added for file in self.files)

    @property
    def updated(self) -> int:
        return sum(file.updated for file in self.files)

    @property
    def unchanged(self) -> int:
        return sum(file.unchanged for file in self.files)

    @property
    def withdrawn(self) -> int:
        return sum(file.withdrawn for file in self.files)

    @property
    def reinstated(self) -> int:
        return sum(file.reinstated for file in self.files)

    @property
    def rejected(self) -> int:
        """A file that could not be read at all counts as one."""
        return sum(file.rejected + bool(file.error) for file in self.files)

    @property
    def totals(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in COUNTS}

    def as_json(self) -> dict[str, Any]:
        return self.totals | asdict(self)


@dataclass(frozen=True)
class Import:
    """An entry in the log of imports. Its six counts are those of `ImportReport`.

    Attributes:
        number: The number by which it is undone.
        made: When it was made, in UTC.
        undone: When it was undone, in UTC, or None.
        files: The names of its files.
        sources: The names of the sources that it imported to.
        made_private: The columns that undoing it would make public again.
    """

    number: int
    made: str
    undone: str | None
    files: tuple[str, ...]
    sources: tuple[str, ...]
    added: int
    updated: int
    unchanged: int
    withdrawn: int
    reinstated: int
    rejected: int
    made_private: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """A set of records whose ids belong together, such as the exports of one library system.

    Attributes:
        name: The name that `--source` takes.
        records: The number of its records that are public.
        withdrawn: The number of its records that are withdrawn.
        mapping: The field, or "private", of each column that the owner has mapped.
        private_columns: Its columns that are not public.
        imported: When a file was last added to it, in UTC. None if the log does not go back so far.
    """

    name: str
    records: int
    withdrawn: int
    mapping: Mapping[str, str]
    private_columns: tuple[str, ...]
    imported: str | None


@dataclass(frozen=True)
class Version:
    """A record as it stood after one change.

    Attributes:
        number: Its place in the record's history, from 1.
        made: When the change was made, in UTC.
        cause: "imported" or "corrected".
        record: The record after the change.
    """

    number: int
    made: str
    cause: str
    record: Record


def changes_between(before: Record, after: Record) -> dict[str, tuple[str, str]]:
    """Each field or column that differs, with its two values as text."""
    old, new = _as_text(before), _as_text(after)
    pairs = {name: (old.get(name, ""), new.get(name, "")) for name in old | new}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def _as_text(record: Record) -> dict[str, str]:
    values = {name: getattr(record, name) or "" for name in FIELDS}
    texts = {name: "; ".join(v) if isinstance(v, tuple) else str(v) for name, v in values.items()}
    return texts | {f"column {name}": cell for name, cell in record.columns.items()}
