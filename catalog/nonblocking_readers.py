"""Opens readers for a server: they never wait for the write lock, a rebuild or a migration."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from catalog.errors import CatalogError, RebuildingError
from catalog.reader import Reader
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot, SnapshotCache
from catalog.store import trees
from catalog.store.database import Database
from catalog.store_reader import StoreReader
from catalog.support.instance import Instance
from catalog.writing.rebuilding import Rebuild, Rebuilder, RebuildTarget

_POLL_SECONDS = 0.02


class NonblockingReaderManager:
    """Leaves rebuilding to a background thread, and meanwhile uses a safe substitute.

    In order of preference, a reader uses the published snapshot, an interim one, a published one
    that lacks some newly public fields, or the store alone. None of them shows a private field.
    """

    def __init__(
        self,
        instance: Instance,
        database: Database,
        settings: SettingsFile,
        snapshots: SnapshotCache,
    ) -> None:
        self._database, self._settings = database, settings
        self._rebuilder = Rebuilder(instance, database, settings, snapshots)

    @contextmanager
    def reading(self, max_wait: float) -> Iterator[Reader]:
        """Waits only during a rebuild's first `max_wait` seconds, in which a small one ends."""
        deadline = time.monotonic() + max_wait

        def should_wait(rebuild: Rebuild) -> bool:
            until = min(deadline, rebuild.started + max_wait)
            return time.monotonic() < until and not (rebuild.failure or rebuild.is_blocked)

        while True:
            if self._rebuilder.store_is_open():
                with self._database.reading() as db:
                    reader = self._reader(db, should_wait)
                    if reader is not None:
                        yield reader
                        return
            elif not should_wait(migration := self._rebuilder.request(None)):
                raise CatalogError(migration.failure) if migration.failure else RebuildingError
            time.sleep(_POLL_SECONDS)

    def close(self) -> None:
        self._rebuilder.drop_substitutes()

    def _reader(self, db: Connection, should_wait: Callable[[Rebuild], bool]) -> Reader | None:
        """None if the caller should wait and try again."""
        _, name = trees.published(db)
        # Read after the transaction has begun, so that the settings are never older than a record.
        settings = self._settings.current()
        if name is None:
            return Reader(db, Snapshot.empty(settings.public), settings)
        rebuilder, target = self._rebuilder, RebuildTarget(name, settings.public)
        if snapshot := rebuilder.published(target):
            return Reader(db, snapshot, settings)
        rebuild = rebuilder.request(target)
        if snapshot := rebuilder.interim(target):
            return Reader(db, snapshot, settings)
        if should_wait(rebuild):
            return None
        if snapshot := rebuilder.subset(target):
            return Reader(db, snapshot, settings)
        return StoreReader(db, settings)
