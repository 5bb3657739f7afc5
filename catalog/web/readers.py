"""Gives the server readers that never wait for the writer, rebuild an index or migrate a store."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from catalog.errors import CatalogError
from catalog.reader import Reader
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import Instance
from catalog.web.store_reader import RebuildingError, StoreReader
from catalog.writing.rebuilding import Rebuild, Rebuilder, Target

_POLL_SECONDS = 0.02


class Readers:
    def __init__(self, instance: Instance, settings: SettingsFile) -> None:
        self._database, self._settings = Database(instance.store), settings
        self._rebuilder = Rebuilder(instance, self._database, settings)

    @contextmanager
    def reading(self, grace: float) -> Iterator[Reader]:
        """The best view that shows nothing private.

        In the first `grace` seconds of a rebuild it waits, since a small one ends that soon.
        """
        deadline = time.monotonic() + grace

        def is_worth_waiting(rebuild: Rebuild) -> bool:
            until = min(deadline, rebuild.started + grace)
            return time.monotonic() < until and not (rebuild.failure or rebuild.is_blocked)

        while True:
            if self._rebuilder.store_is_open():
                with self._database.reading() as db:
                    reader = self._reader(db, is_worth_waiting)
                    if reader is not None:
                        yield reader
                        return
            elif not is_worth_waiting(opening := self._rebuilder.request(None)):
                raise CatalogError(opening.failure) if opening.failure else RebuildingError
            time.sleep(_POLL_SECONDS)

    def _reader(self, db: Connection, is_worth_waiting: Callable[[Rebuild], bool]) -> Reader | None:
        _, name = trees.published(db)
        # After the store's view is fixed, so that no record is shown by settings older than it.
        settings = self._settings.current()
        if name is None:
            return Reader(db, Snapshot.empty(settings.public), settings)
        rebuilder, target = self._rebuilder, Target(name, settings.public)
        if snapshot := rebuilder.published(target):
            return Reader(db, snapshot, settings)
        rebuild = rebuilder.request(target)
        if snapshot := rebuilder.interim(target):
            return Reader(db, snapshot, settings)
        if is_worth_waiting(rebuild):
            return None
        if snapshot := rebuilder.subset(target):
            return Reader(db, snapshot, settings)
        return StoreReader(db, settings)
