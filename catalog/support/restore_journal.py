"""The journal that makes a restore replace the settings and site files atomically with the store.

Each new file is first written beside its target under a hidden name, and the journal lists the
targets and the restored snapshot. If the store names that snapshot, the restore has committed,
and whoever opens the store renames the files into place. Otherwise the next writer deletes them.
"""

import json
import logging
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import file_digest
from pathlib import Path

from catalog.support.filesystem import sync_folder
from catalog.support.instance import Instance

PENDING_PREFIX = ".restoring-"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RestoreJournal:
    snapshot: str
    targets: Mapping[str, str | None]
    """Names in the instance folder, each with the `checksum` of the file that is to be replaced."""

    @staticmethod
    def read(instance: Instance) -> "RestoreJournal | None":
        """None if there is no journal, or a truncated one: nothing is staged until it is whole."""
        try:
            return RestoreJournal(**json.loads(instance.restore_journal.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def write(self, instance: Instance) -> None:
        with instance.restore_journal.open("w") as file:
            json.dump(asdict(self), file)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(instance.folder)

    def pending(self, target: Path) -> Path:
        """The hidden path at which the new file waits for the commit."""
        return target.with_name(f"{PENDING_PREFIX}{self.snapshot}-{target.name}")

    def roll_forward(self, instance: Instance, live_snapshot: str | None) -> bool:
        """Rename the pending files into place if the restore has committed. Returns whether it has.

        It needs no lock, since each rename happens once. A target that the owner has edited since
        the restore read it is kept, because the edit may make a field private.
        """
        if self.snapshot != live_snapshot:
            return False
        for name, replaced in self.targets.items():
            target = instance.folder / name
            if (pending := self.pending(target)).exists() and checksum(target) == replaced:
                with suppress(FileNotFoundError):
                    pending.replace(target)
                    _log.info("Rolled a restore forward: put %s in place", target)
                sync_folder(target.parent)
        return True

    def delete_pending(self, instance: Instance) -> None:
        """Delete the files that were not renamed into place. Needs the write lock."""
        for name in self.targets:
            if (pending := self.pending(instance.folder / name)).is_dir():
                shutil.rmtree(pending)
            elif pending.exists():
                pending.unlink()


def checksum(path: Path) -> str | None:
    """The file's SHA-256, or None if there is no such file."""
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None
