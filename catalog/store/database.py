"""Connections and transactions on the one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, DamagedStoreError
from catalog.store import journal, pages, trees
from catalog.store.schema import MIGRATIONS
from catalog.support.filesystem import cause, sync_folder, why_unwritable
from catalog.support.instance import Instance

_DISK_TROUBLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


class Database:
    """Safe to share between threads. The file appears, whole, with the first write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._instance = Instance(path.parent)
        self._log = path.with_name(f"{path.name}-wal")
        self._idle: list[tuple[int, Connection]] = []
        """Each with the inode of the file that it has open, which a restore may replace."""
        self._sound_length: int | None = None
        # A restore that was killed after its commit is completed before any setting is read.
        with suppress(CatalogError, OSError):
            if self._instance.restore_journal.exists():
                with self.reading():
                    pass

    @property
    def files(self) -> list[Path]:
        """The store, its write-ahead log and the log's index, whether or not they exist."""
        return [self.path, self._log, self.path.with_name(f"{self.path.name}-shm")]

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view of the store. It never waits for a writer."""
        if (inode := self._inode()) is None:
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as empty:
                _migrate(empty)
                yield empty
            return
        db = self._idle_connection(inode) or self._connect()
        try:
            with reporting("Cannot read", self.path):
                db.execute("BEGIN")
                self._check_length(db)
                with suppress(OSError):  # The next writer tries again, and reports it.
                    journal.roll_forward(self._instance, db)
                yield db
        finally:
            db.rollback()
            self._idle.append((inode, db))

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends and undone if it raises."""
        with self._to_write() as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA cache_size = -65536")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def has_published(self) -> bool:
        """Whether any change has been committed. An older format is not migrated."""
        if self._inode() is None:
            return False
        with closing(self._connect(migrate=False)) as db, reporting("Cannot read", self.path):
            return trees.published(db)[1] is not None

    def copy_to(self, path: Path) -> None:
        """Copy one moment of the store, page by page. An older format is not migrated."""
        with closing(self._connect(migrate=False)) as db, reporting("Cannot write to", path):
            path.touch(0o600)
            with closing(sqlite3.connect(path)) as copy:
                db.backup(copy)

    def overwrite_with(self, source: "Database") -> None:
        """Take all the pages of another store, in one transaction."""
        with source.reading() as new, self._to_write(migrate=False) as db:
            new.backup(db)

    def checkpoint(self) -> None:
        """Close, leaving everything in the store's own file, so that it can be moved alone."""
        self.close()
        with self._to_write() as db:
            _checkpoint(db)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].close()

    @contextmanager
    def _to_write(self, migrate: bool = True) -> Iterator[Connection]:
        if self._inode() is None:
            self._create()
        with closing(self._connect(migrate)) as db, reporting("Cannot write to", self.path):
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA journal_size_limit = 4000000")
            yield db

    def _create(self) -> None:
        """Made aside and renamed, so that a store without its tables is always a damaged one.

        SQLite gives the log and its index the same permissions. The caller is the one writer.
        """
        draft = Database(self.path.with_name(f".new-{self.path.name}"))
        try:
            draft._delete()
            draft.path.touch(0o600)
            with (
                closing(sqlite3.connect(draft.path, isolation_level=None)) as db,
                reporting("Cannot write to", self.path),
            ):
                _migrate(db)
                _checkpoint(db)
            draft.path.rename(self.path)
            sync_folder(self.path.parent)
        finally:
            draft._delete()

    def _delete(self) -> None:
        for file in self.files:
            file.unlink(missing_ok=True)

    def _inode(self) -> int | None:
        """None before the first write. A store that is lost or empty is an error.

        It looks before SQLite does, which takes an empty file for a new store and drops its log.
        """
        try:
            if (stat := _stat(self.path)) is None:
                if not (self._instance.has_snapshots() or _size(self._log)):
                    return None
                # The first change may have made all three since the first look.
                stat = _stat(self.path)
        except OSError as error:
            raise CatalogError(f"Cannot open {self.path}: {cause(error)}.") from error
        if stat is None:
            raise damaged(self.path, "the file is missing, but its index or log is still there")
        if stat.st_size < 512:  # SQLite's smallest page.
            raise damaged(
                self.path, "the file is cut short" if stat.st_size else "the file is empty"
            )
        return stat.st_ino

    def _check_length(self, db: Connection) -> None:
        """The log is read once for each length of the file, so a request pays only for a `stat`."""
        count, size = _pragma(db, "page_count"), _pragma(db, "page_size")
        if (length := _size(self.path)) != self._sound_length or not _size(self._log):
            if not (length and pages.are_all_there(self.path, self._log, count, size)):
                raise damaged(self.path, "the file is cut short")
            self._sound_length = length

    def _idle_connection(self, inode: int) -> Connection | None:
        with suppress(IndexError):
            while (idle := self._idle.pop())[0] != inode:
                idle[1].close()
            return idle[1]
        return None

    def _connect(self, migrate: bool = True) -> Connection:
        with reporting("Cannot open", self.path):
            db = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
        try:
            with reporting("Cannot open", self.path):
                db.execute("BEGIN")
                version = _pragma(db, "user_version")
                self._check_length(db)
                db.rollback()
                if version > len(MIGRATIONS):
                    raise CatalogError(
                        f"{self.path} is from a newer Cluster Catalog; upgrade to open it."
                    )
                if version < 1:
                    raise damaged(self.path, "the file holds no catalog")
                if migrate and version < len(MIGRATIONS):
                    _migrate(db)
        except BaseException as error:
            db.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the damage.
                raise damaged(self.path, "its schema cannot be read") from error
            raise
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


def _checkpoint(db: Connection) -> None:
    """Move the log into the store's own file. Closing does so too, but hides a failure."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def is_damage(error: sqlite3.DatabaseError) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith(
        ("unsupported file format", "Could not decode to UTF-8")
    )


def damaged(path: Path, how: object) -> DamagedStoreError:
    return DamagedStoreError(
        f"The store {path} is damaged: {how}. `catalog restore FILE` puts a backup back."
    )


@contextmanager
def reporting(doing: str, path: Path) -> Iterator[None]:
    """Turns SQLite's errors into ours. Its words for a full or read-only disk name neither."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise damaged(path, error) from error
        name = getattr(error, "sqlite_errorname", "")
        found = why_unwritable(path) if name.startswith(_DISK_TROUBLE) else None
        if name == "SQLITE_FULL":  # The rollback may have freed the space again.
            found = found or "the disk is full"
        raise CatalogError(f"{doing} {path}: {found or error}.") from error


def _stat(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _size(path: Path) -> int:
    return stat.st_size if (stat := _stat(path)) else 0


def _pragma(db: Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _migrate(db: Connection) -> None:
    db.execute("PRAGMA page_size = 16384")
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("BEGIN IMMEDIATE")
    # The version is read again under the lock: another process may have just migrated.
    for migration in MIGRATIONS[_pragma(db, "user_version") :]:
        for statement in migration.split(";\n"):
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.commit()
