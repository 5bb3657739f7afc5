"""`Instance`: the paths of the files and subfolders in a catalog's instance folder."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SNAPSHOT_NAME = "[0-9a-f]" * 16
"""A glob pattern for the name of a snapshot's folder."""


@dataclass(frozen=True)
class Instance:
    folder: Path

    @staticmethod
    def at(folder: str | os.PathLike[str] | None) -> "Instance":
        """The given folder, else `CATALOG_INSTANCE`, else `./instance`."""
        chosen = folder or os.environ.get("CATALOG_INSTANCE") or "instance"
        return Instance(Path(chosen).expanduser().absolute())

    @cached_property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def store(self) -> Path:
        return self.folder / "catalog.sqlite"

    @property
    def snapshots(self) -> Path:
        return self.folder / "snapshots"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    @property
    def templates(self) -> Path:
        return self.folder / "templates"

    @property
    def static(self) -> Path:
        return self.folder / "static"

    @property
    def secret(self) -> Path:
        return self.folder / "secret.json"

    @property
    def jobs(self) -> Path:
        return self.folder / "jobs"

    @property
    def lock(self) -> Path:
        return self.folder / "writer.lock"

    @property
    def backup_lock(self) -> Path:
        return self.folder / "backup.lock"

    @cached_property
    def restore_journal(self) -> Path:
        return self.folder / "restore.json"

    def has_snapshots(self) -> bool:
        return any(self.snapshots.glob(SNAPSHOT_NAME))
