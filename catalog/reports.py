"""What an import tells its caller."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Reject:
    """A record that could not be read."""

    place: str
    cause: str


@dataclass(frozen=True)
class FileReport:
    name: str
    source: str | None = None
    is_new_source: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    shared_ids: int = 0
    """Added records whose id already named another work of the source. Both were kept."""
    rejects: tuple[Reject, ...] = ()
    """The first thousand."""
    private_columns: tuple[str, ...] = ()
    error: str | None = None
    """Why nothing was taken from the file."""


@dataclass(frozen=True)
class ImportReport:
    files: tuple[FileReport, ...]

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
