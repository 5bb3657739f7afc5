"""What an import tells its caller."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from catalog.record import Record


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
    """Records from several sources that seem to be one work."""

    ids: tuple[str, ...]
    title: str
    by: str
    """What they have in common."""


@dataclass(frozen=True)
class FileReport:
    """On one file or, together, on all the documents of an import."""

    name: str
    format: str | None = None
    source: str | None = None
    """None where every record came back from an export of this catalog."""
    is_new_source: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    shared_ids: int = 0
    """Added records whose id already named another work of the source. Both were kept."""
    rejects: tuple[Reject, ...] = ()
    """The first thousand."""
    notices: tuple[Notice, ...] = ()
    """The first thousand."""
    private_columns: tuple[str, ...] = ()
    error: str | None = None
    """Why nothing was taken from the file."""
    was_named: bool = True
    """False for a file that was only found in a folder or archive."""


@dataclass(frozen=True)
class Preview:
    """What a file would give, if it were imported."""

    name: str
    format: str | None = None
    columns: Mapping[str, str | None] = field(default_factory=dict)
    """Each column or tag, with the field that it fills. None is for a private one."""
    count: int = 0
    records: tuple[Record, ...] = ()
    """The first few."""
    rejected: int = 0
    rejects: tuple[Reject, ...] = ()
    notices: tuple[Notice, ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class ImportReport:
    files: tuple[FileReport, ...]
    duplicates: tuple[Duplicate, ...] = ()
    """Those that the added and updated records are part of."""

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
    def rejected(self) -> int:
        """A file that could not be read at all counts as one."""
        return sum(file.rejected + bool(file.error) for file in self.files)

    def as_json(self) -> dict[str, Any]:
        totals = ("added", "updated", "unchanged", "rejected")
        return {name: getattr(self, name) for name in totals} | asdict(self)
