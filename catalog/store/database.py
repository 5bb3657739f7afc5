"""Connections and transactions on the one SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, DamagedStoreError
from catalog.store.schema import MIGRATIONS


class Database:
    """Safe to share between threads. The file appears with the first write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[tuple[int, Connection]] = []
        """Each with the inode of the file that it has open, which a restore may replace."""

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view of the store. It never waits for a writer."""
        try:
            inode = self.path.stat().st_ino
        except (FileNotFoundError, NotADirectoryError):
            with closing(self._connect(":memory:")) as empty:
                yield empty
            return
        db = self._idle_connection(inode) or self._connect(self.path)
        db.execute("BEGIN")
        try:
            yield db
        except sqlite3.DatabaseError as error:
            raise _failure(f"Cannot read {self.path}", error) from error
        finally:
            db.rollback()
            self._idle.append((inode, db))

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends and undone if it raises."""
        with closing(self._connect(self.path)) as db:
            try:
                db.execute("PRAGMA synchronous = FULL")
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA cache_size = -65536")
                db.execute("PRAGMA journal_size_limit = 4000000")
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.commit()
            except sqlite3.DatabaseError as error:
                raise _failure(f"Cannot write to {self.path}", error) from error

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].close()

    def _idle_connection(self, inode: int) -> Connection | None:
        with suppress(IndexError):
            while (idle := self._idle.pop())[0] != inode:
                idle[1].close()
            return idle[1]
        return None

    def _connect(self, path: Path | str) -> Connection:
        try:
            db = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
            if _version(db) > len(MIGRATIONS):
                db.close()
                raise CatalogError(f"{path} is from a newer Cluster Catalog; upgrade to open it.")
            if _version(db) < len(MIGRATIONS):
                _migrate(db)
        except sqlite3.DatabaseError as error:
            raise _failure(f"Cannot open {path}", error) from error
        return db


@contextmanager
def savepoint(db: Connection) -> Iterator[None]:
    """A part of a transaction that is undone alone if it raises."""
    db.execute("SAVEPOINT part")
    try:
        yield
    except BaseException:
        if db.in_transaction:
            db.execute("ROLLBACK TO part")
        raise
    db.execute("RELEASE part")


def _failure(doing: str, error: sqlite3.DatabaseError) -> CatalogError:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DamagedStoreError(f"{doing}: {error}. `catalog restore FILE` puts a backup back.")
    return CatalogError(f"{doing}: {error}.")


def _version(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Connection) -> None:
    db.execute("PRAGMA page_size = 16384")
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("BEGIN IMMEDIATE")
    # The version is read again under the lock: another process may have just migrated.
    for migration in MIGRATIONS[_version(db) :]:
        for statement in migration.split(";\n"):
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.commit()
