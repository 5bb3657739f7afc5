"""Gives out readers of the latest published state, as Lucene's `ReaderManager` does."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from catalog.errors import CatalogError
from catalog.model.privacy import PublicFields
from catalog.reader import Reader, Status
from catalog.settings import SettingsFile
from catalog.snapshot import Snapshot, is_intact
from catalog.store import trees
from catalog.store.database import Database
from catalog.support.instance import Instance

_ATTEMPTS_TO_READ = 5


class ReaderManager:
    """Opening a `write_transaction` rebuilds a snapshot that cannot be used."""

    def __init__(
        self,
        instance: Instance,
        database: Database,
        settings: SettingsFile,
        write_transaction: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self.instance, self._database, self._settings = instance, database, settings
        self._transaction = write_transaction
        self._opened: tuple[str | None, Snapshot | None] = None, None

    def status(self) -> Status:
        """Verifies the snapshot's checksums, and rebuilds it if they are wrong."""
        with self.reading(verify=True) as reader:
            return reader.status()

    def close(self) -> None:
        self._database.close()
        self._opened = None, None

    @contextmanager
    def reading(self, verify: bool = False) -> Iterator[Reader]:
        """A view that no writer disturbs. A damaged or outdated snapshot is rebuilt first."""
        for _ in range(_ATTEMPTS_TO_READ):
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
        raise CatalogError(f"Cannot open the index in {self.instance.snapshots}.")

    def _snapshot(self, name: str | None, public: PublicFields, verify: bool) -> Snapshot | None:
        if name is None:
            return Snapshot.empty(public)
        if verify and not is_intact(self.instance.snapshots / name):
            return None
        opened, snapshot = self._opened
        if opened != name or snapshot is None or snapshot.public != public:
            snapshot = Snapshot.open(self.instance.snapshots / name, public)
            self._opened = name, snapshot
        return snapshot
