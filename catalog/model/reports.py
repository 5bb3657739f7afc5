"""What imports tell their caller, and what the catalog keeps of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from catalog.model.record import FIELDS, Record

Outcome = Literal["added", "updated", "unchanged", "withdrawn", "reinstated"]
COUNTS = ("added", "updated", "unchanged", "withdrawn", "reinstated", "rejected")


@dataclass(frozen=True)
class Reject:
    """A record that could not be read."""

    place: str
    cause: str


@dataclass(frozen=True)
class Notice:
    """Something that was guessed or left out, and is worth a look."""

    place: str
    cause: str


@dataclass(frozen=True)
class Incomplete(Notice):
    """The file says that it is only a part of its source, as a page of an OAI-PMH list does."""


@dataclass(frozen=True)
class Duplicate:
    """Records that seem to be one work."""

    ids: tuple[str, ...]
    title: str
    by: str
    """What they have in common."""


@dataclass(frozen=True)
class DoubtfulPair:
    """A record that was added beside one of its source's that it may be. Both were kept."""

    id: str
    title: str
    other: str
    other_title: str
    by: str
    """What they have in common."""
    is_held: bool = False
    """Whether the new one was withdrawn, because the other is."""


@dataclass(frozen=True)
class Example:
    """One of the first few records with its outcome. Of withdrawn ones, the first thousand."""

    outcome: Outcome
    id: str
    title: str
    changes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each field or column that an update changes, how it began before and how it does now."""
    overridden: tuple[str, ...] = ()
    """The changed fields in which a correction by staff stays on top."""


@dataclass(frozen=True)
class Question:
    """Why an import cannot go on without the owner's word."""

    about: Literal["source", "sync"]
    """Whether the file belongs to `source`, or whether so much of `source` is really gone."""
    source: str
    seen: str


@dataclass(frozen=True)
class FileReport:
    """On one file or, together, on the documents that go to one source.

    Each record of the file is added, updated, unchanged, withdrawn, reinstated or rejected.
    """

    name: str
    format: str | None = None
    source: str | None = None
    """None where no record went to a source, as with an export of this catalog."""
    is_new_source: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    """Deleted, suppressed or held back. After a sync, also those that the file no longer has."""
    reinstated: int = 0
    rejected: int = 0
    shared_ids: int = 0
    """Added records whose id already named another work of the source. Both were kept."""
    doubtful: int = 0
    pairs: tuple[DoubtfulPair, ...] = ()
    """The first thousand of the doubtful ones."""
    examples: tuple[Example, ...] = ()
    changed: Mapping[str, int] = field(default_factory=dict)
    """How many of the updates change each field or column."""
    rejects: tuple[Reject, ...] = ()
    """The first thousand."""
    notices: tuple[Notice, ...] = ()
    """The first thousand."""
    private_columns: tuple[str, ...] = ()
    made_private: tuple[str, ...] = ()
    """The columns that were public in the source until now."""
    error: str | None = None
    """Why nothing was taken from the file."""
    was_named: bool = True
    """False for a file that was only found in a folder or archive."""


@dataclass(frozen=True)
class Preview(FileReport):
    """The report that an import of the file would give, and how the file reads."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    """Each column or tag, with the field that it fills. None is for a private one."""
    count: int = 0
    records: tuple[Record, ...] = ()
    """The first few."""
    question: Question | None = None

    def as_report(self) -> FileReport:
        return FileReport(**{own.name: getattr(self, own.name) for own in fields(FileReport)})


@dataclass(frozen=True)
class ImportReport:
    files: tuple[FileReport, ...]
    duplicates: tuple[Duplicate, ...] = ()
    """Those that the added and updated records are part of."""
    number: int = 0
    """By which the import is undone."""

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
    """An entry in the log of imports. Times are in UTC."""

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
    """The columns that undoing it would make public again."""


@dataclass(frozen=True)
class Source:
    """A set of records whose ids belong together, such as the exports of one library system."""

    name: str
    records: int
    """Those that are public."""
    withdrawn: int
    mapping: Mapping[str, str]
    """The field, or "private", of each column that the owner has mapped."""
    private_columns: tuple[str, ...]
    imported: str | None
    """When a file was last added to it, in UTC, if the log goes back that far."""


@dataclass(frozen=True)
class Version:
    """A record as it stood after one change."""

    number: int
    made: str
    """In UTC."""
    cause: str
    """It is "imported" or "corrected"."""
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
