"""Makes files outside the store, such as the settings, change with a restore's commit.

Each new file is first written beside its target under a hidden name, and the journal lists the
targets and the restored snapshot. If the store names that snapshot, the restore has committed,
and whoever opens the store renames the files into place. Otherwise the next writer deletes them.
"""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import file_digest
from pathlib import Path
from sqlite3 import Connection

from catalog.store import trees
from catalog.support.filesystem import sync_folder
from catalog.support.instance import Instance

PENDING_PREFIX = ".restoring-"


@dataclass(frozen=True)
class Journal:
    snapshot: str
    targets: Mapping[str, str | None]
    """Names in the instance folder, each with the `checksum` of the file that is to be replaced."""

    @staticmethod
    def read(instance: Instance) -> "Journal | None":
        """None if there is none, or if it was cut short, which is before anything is staged."""
        try:
            return Journal(**json.loads(instance.restore_journal.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def write(self, instance: Instance) -> None:
        with instance.restore_journal.open("w") as file:
            json.dump(asdict(self), file)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(instance.folder)

    def pending(self, target: Path) -> Path:
        """Where the new file waits."""
        return target.with_name(f"{PENDING_PREFIX}{self.snapshot}-{target.name}")


def checksum(path: Path) -> str | None:
    """None if there is no such file."""
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None


def roll_forward(instance: Instance, db: Connection) -> None:
    """Complete a restore that has committed. It needs no lock, since each rename happens once.

    A file that the owner has edited since the restore read it stays: it may make a field private.
    """
    if not ((journal := Journal.read(instance)) and journal.snapshot == trees.published(db)[1]):
        return
    for name, replaced in journal.targets.items():
        target = instance.folder / name
        if (pending := journal.pending(target)).exists() and checksum(target) == replaced:
            with suppress(FileNotFoundError):
                pending.replace(target)
            sync_folder(target.parent)


def discard(instance: Instance) -> None:
    """Delete the journal and the files that still wait. Only for the one writer."""
    if journal := Journal.read(instance):
        for name in journal.targets:
            if (pending := journal.pending(instance.folder / name)).is_dir():
                shutil.rmtree(pending)
            elif pending.exists():
                pending.unlink()
    if instance.restore_journal.exists():
        instance.restore_journal.unlink()
