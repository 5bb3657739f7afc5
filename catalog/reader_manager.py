"""`ReaderManager`: opens readers on the published snapshot, rebuilding it first if necessary."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.reader import Reader
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot, SnapshotCache, is_intact
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import Instance

_MAX_ATTEMPTS = 5


class ReaderManager:
    """Rebuilds in the calling thread, by opening a `write_transaction` that changes nothing."""

    def __init__(
        self,
        instance: Instance,
        database: Database,
        settings: SettingsFile,
        snapshots: SnapshotCache,
        write_transaction: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self._instance, self._database, self._settings = instance, database, settings
        self._snapshots, self._transaction = snapshots, write_transaction

    @contextmanager
    def reading(self, verify: bool = False) -> Iterator[Reader]:
        """`verify` also checks the snapshot's checksums, which reads all of its files."""
        for _ in range(_MAX_ATTEMPTS):
            with self._database.reading() as db:
                _, name = trees.published(db)
                settings = self._settings.current()
                if snapshot := self._snapshot(name, settings.public, verify):
                    yield Reader(db, snapshot, settings)
                    return
            with self._database.reading() as db:
                was_just_replaced = trees.published(db)[1] != name
            if not was_just_replaced:
                with self._transaction():
                    pass
        raise CatalogError(f"Cannot open the index in {self._instance.snapshots}.")

    def _snapshot(self, name: str | None, public: PublicFields, verify: bool) -> Snapshot | None:
        if name is None:
            return Snapshot.empty(public)
        if verify and not is_intact(self._instance.snapshots / name):
            return None
        return self._snapshots.get(name, public)
