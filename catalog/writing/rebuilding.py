"""Migrates the store and rebuilds its snapshot in a thread, for readers that must not wait."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread

from filelock import FileLock, Timeout

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.support.progress import silent
from catalog.writing.interim import build_interim, interim_folder, staging_folder
from catalog.writing.transaction import write_transaction

_POLL_SECONDS = 0.1
_BACKOFF_SECONDS = 5
_BACKOFF_FACTOR = 5
"""After a failure, the pause is also at least this many times as long as the attempt was."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Target:
    """The snapshot that readers need: the one that the store names, made from these fields."""

    name: str
    public: PublicFields


@dataclass
class Rebuild:
    """The work towards one target, or, if that is None, towards opening the store."""

    target: Target | None
    started: float
    is_blocked: bool = False
    """Nothing more can be done until the writer has finished."""
    failure: str | None = None
    retry_at: float = 0.0


class Rebuilder:
    """Each server process has one. A file lock lets one of them work at a time."""

    def __init__(self, instance: Instance, database: Database, settings: SettingsFile) -> None:
        self._instance, self._database, self._settings = instance, database, settings
        self._published, self._interim = _Cached(Snapshot.open), _Cached(Snapshot.open)
        self._subset = _Cached(Snapshot.open_subset)
        self._opened_inode: int | None = None
        self._rebuild: Rebuild | None = None
        self._thread = Thread()
        self._starting = Lock()

    def store_is_open(self) -> bool:
        """Whether the store can be read at once. A file that is new here may need a migration."""
        return self._inode() in (None, self._opened_inode)

    def published(self, target: Target) -> Snapshot | None:
        snapshot = self._published(self._instance.snapshots / target.name, target.public)
        if snapshot:
            self._interim.clear()
            self._subset.clear()
        return snapshot

    def interim(self, target: Target) -> Snapshot | None:
        folder = interim_folder(self._instance, target.name, target.public)
        return self._interim(folder, target.public)

    def subset(self, target: Target) -> Snapshot | None:
        """The published snapshot, if fields have since been made public and none private."""
        return self._subset(self._instance.snapshots / target.name, target.public)

    def request(self, target: Target | None) -> Rebuild:
        """Start the work, unless it is under way or has just failed. Returns at once."""
        with self._starting:
            rebuild, now = self._rebuild, time.monotonic()
            if rebuild is None or rebuild.target != target:
                rebuild = self._rebuild = Rebuild(target, now)
            if now >= rebuild.retry_at and not self._thread.is_alive():
                self._thread = Thread(target=self._run, name="rebuilder", daemon=True)
                self._thread.start()
            return rebuild

    def _run(self) -> None:
        while rebuild := self._rebuild:
            began = time.monotonic()
            try:
                if self._attempt(rebuild):
                    self._rebuild = None
                    return
            except Exception as error:
                is_expected = isinstance(error, CatalogError | OSError)
                _log.error("Cannot rebuild the index: %s", error, exc_info=not is_expected)
                now = time.monotonic()
                rebuild.retry_at = now + max(_BACKOFF_SECONDS, _BACKOFF_FACTOR * (now - began))
                rebuild.failure = str(error)
                return
            time.sleep(_POLL_SECONDS)

    def _attempt(self, rebuild: Rebuild) -> bool:
        """Whether readers now have what they need. It waits for no lock."""
        staging = staging_folder(self._instance)
        if not (self._outdated() or staging.exists()):
            return True
        lock = FileLock(self._instance.folder / "rebuild.lock", timeout=0, mode=0o600)
        with suppress(Timeout), lock:
            shutil.rmtree(staging, ignore_errors=True)
            # Another process may have just done the work.
            if not (target := self._outdated()):
                return True
            try:
                with write_transaction(
                    self._instance, self._database, self._settings, silent, timeout=0
                ):
                    return True
            except CatalogError as error:
                if not is_busy(error):
                    raise
            if self.subset(target):
                rebuild.is_blocked = True
            elif not self.interim(target):
                build_interim(self._instance, self._database, self._settings)
        return False

    def _outdated(self) -> Target | None:
        inode = self._inode()
        with self._database.reading() as db:
            _, name = trees.published(db)
        self._opened_inode = inode
        if name is None:
            return None
        target = Target(name, self._settings.current().public)
        return None if self.published(target) else target

    def _inode(self) -> int | None:
        try:
            return self._instance.store.stat().st_ino
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise CatalogError(f"Cannot read {self._instance.store}: {error.strerror}.") from error


def is_busy(error: CatalogError) -> bool:
    """Whether a change was refused because another writer has the lock."""
    return isinstance(error.__cause__, Timeout)


class _Cached:
    """Keeps the last snapshot that a function opened."""

    def __init__(self, open: Callable[[Path, PublicFields], Snapshot | None]) -> None:
        self._open = open
        self._last: tuple[tuple[Path, PublicFields] | None, Snapshot | None] = None, None

    def __call__(self, folder: Path, public: PublicFields) -> Snapshot | None:
        key, snapshot = self._last
        if key != (folder, public) or snapshot is None:
            snapshot = self._open(folder, public)
            self._last = (folder, public), snapshot
        return snapshot

    def clear(self) -> None:
        self._last = None, None
