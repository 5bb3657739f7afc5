"""`Rebuilder`: migrates the store and rebuilds an unusable snapshot in a background thread."""

import logging
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, Thread

from filelock import FileLock, Timeout

from catalog.errors import CatalogError, LockTimeoutError
from catalog.model.privacy import PublicFields
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot, SnapshotCache, why_unusable
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.filesystem import cause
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
class RebuildTarget:
    """The snapshot that readers need: the one that the store names, made from these fields."""

    name: str
    public: PublicFields


@dataclass
class Rebuild:
    """The state of one rebuild. Without a target, it only opens and migrates the store."""

    target: RebuildTarget | None
    started: float
    is_blocked: bool = False
    """Nothing more can be done until the write lock is free."""
    is_logged: bool = False
    """Its start is in the log. One that finds the work already done logs nothing."""
    failure: str | None = None
    retry_at: float = 0.0


class Rebuilder:
    """Each server process has one. A file lock lets one of them work at a time."""

    def __init__(
        self,
        instance: Instance,
        database: Database,
        settings: SettingsFile,
        snapshots: SnapshotCache,
    ) -> None:
        self._instance, self._database, self._settings = instance, database, settings
        self._published, self._interim = snapshots, SnapshotCache(instance.snapshots)
        self._subset = SnapshotCache(instance.snapshots, Snapshot.open_subset)
        self._opened_inode: int | None = None
        self._rebuild: Rebuild | None = None
        self._thread = Thread()
        self._starting = Lock()

    def store_is_open(self) -> bool:
        """Whether the store can be read at once. A file not opened before may need a migration."""
        return self._inode() in (None, self._opened_inode)

    def published(self, target: RebuildTarget) -> Snapshot | None:
        snapshot = self._published.get(target.name, target.public)
        if snapshot:
            self.drop_substitutes()
        return snapshot

    def interim(self, target: RebuildTarget) -> Snapshot | None:
        folder = interim_folder(self._instance, target.name, target.public)
        return self._interim.get(folder.name, target.public)

    def subset(self, target: RebuildTarget) -> Snapshot | None:
        """The published snapshot, if fields have since been made public and none private."""
        return self._subset.get(target.name, target.public)

    def drop_substitutes(self) -> None:
        """Release the interim and subset snapshots."""
        self._interim.clear()
        self._subset.clear()

    def request(self, target: RebuildTarget | None) -> Rebuild:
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
                    if rebuild.is_logged:
                        seconds = time.monotonic() - rebuild.started
                        _log.info("The background rebuild ended after %.1f seconds.", seconds)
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
        """Try once, without waiting for any lock. Returns whether the snapshot is up to date."""
        staging = staging_folder(self._instance)
        if not (self._pending_target() or staging.exists()):
            return True
        lock = FileLock(self._instance.folder / "rebuild.lock", timeout=0, mode=0o600)
        with suppress(Timeout), lock:
            shutil.rmtree(staging, ignore_errors=True)
            # Another process may have just done the work.
            if not (target := self._pending_target()):
                return True
            self._log_start(rebuild, target)
            with (
                suppress(LockTimeoutError),
                write_transaction(
                    self._instance, self._database, self._settings, silent, timeout=0
                ),
            ):
                return True
            if self.subset(target):
                rebuild.is_blocked = True
            elif not self.interim(target):
                _log.info("A writer has the lock. Indexing a copy of the store in the interim.")
                build_interim(self._instance, self._database, self._settings)
        return False

    def _log_start(self, rebuild: Rebuild, target: RebuildTarget) -> None:
        if not rebuild.is_logged:
            rebuild.is_logged = True
            reason = why_unusable(self._instance.snapshots / target.name, target.public)
            _log.info("Rebuilding the snapshot in the background, since %s.", reason)

    def _pending_target(self) -> RebuildTarget | None:
        """Opens the store, which migrates it. Returns what to rebuild, if anything."""
        inode = self._inode()
        with self._database.reading() as db:
            _, name = trees.published(db)
        self._opened_inode = inode
        if name is None:
            return None
        target = RebuildTarget(name, self._settings.current().public)
        return None if self.published(target) else target

    def _inode(self) -> int | None:
        try:
            return self._instance.store.stat().st_ino
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise CatalogError(f"Cannot read {self._instance.store}: {cause(error)}.") from error
