"""Opens, migrates and copies the SQLite file, runs transactions, and explains its errors."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from catalog.errors import CatalogError, DamagedStoreError
from catalog.store import trees, truncation
from catalog.store.schema import MIGRATIONS
from catalog.support.filesystem import cause, sync_folder, why_unwritable
from catalog.support.instance import Instance
from catalog.support.restore_journal import RestoreJournal

_DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")

_log = logging.getLogger(__name__)


class Database:
    """The store's file. Safe to share between threads. The first write creates it atomically."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._instance = Instance(path.parent)
        self._wal = path.with_name(f"{path.name}-wal")
        self._idle: list[tuple[int, Connection]] = []
        """Pooled read connections, each with the inode of its file, which a restore may replace."""
        self._checked_length: int | None = None
        # A restore that was killed after its commit is completed before any setting is read.
        with suppress(CatalogError, OSError):
            if self._instance.restore_journal.exists():
                with self.reading():
                    pass

    @property
    def files(self) -> list[Path]:
        """The store, its write-ahead log and the log's index, whether or not they exist."""
        return [self.path, self._wal, self.path.with_name(f"{self.path.name}-shm")]

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A read transaction: one unchanging view of the store. It never waits for a writer."""
        if (inode := self._inode()) is None:
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as empty:
                _migrate(empty)
                yield empty
            return
        db = self._idle_connection(inode) or self._connect()
        try:
            with translating_errors("Cannot read", self.path):
                db.execute("BEGIN")
                self._check_length(db)
                self._complete_restore(db)
                yield db
        finally:
            db.rollback()
            self._idle.append((inode, db))

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A write transaction, on disk when the block ends and rolled back if it raises."""
        with self._write_connection() as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA cache_size = -65536")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def has_published(self) -> bool:
        """Whether any change has been committed. An older format is not migrated."""
        if self._inode() is None:
            return False
        with (
            closing(self._connect(migrate=False)) as db,
            translating_errors("Cannot read", self.path),
        ):
            return trees.published(db)[1] is not None

    def copy_to(self, path: Path) -> None:
        """Copy a consistent state of the store, page by page. An older format is not migrated."""
        with (
            closing(self._connect(migrate=False)) as db,
            translating_errors("Cannot write to", path),
        ):
            path.touch(0o600)
            with closing(sqlite3.connect(path)) as copy:
                db.backup(copy)

    def overwrite_with(self, source: "Database") -> None:
        """Replace all pages with those of another store, in one transaction."""
        with source.reading() as new, self._write_connection(migrate=False) as db:
            new.backup(db)

    def checkpoint(self) -> None:
        """Close, and empty the write-ahead log into the main file, which can then move alone."""
        self.close()
        with self._write_connection() as db:
            _checkpoint(db)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].close()

    @contextmanager
    def _write_connection(self, migrate: bool = True) -> Iterator[Connection]:
        if self._inode() is None:
            self._create()
        with (
            closing(self._connect(migrate)) as db,
            translating_errors("Cannot write to", self.path),
        ):
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA journal_size_limit = 4000000")
            yield db

    def _create(self) -> None:
        """Create the store under another name and rename it, so one without tables is damaged.

        SQLite gives the log and its index the same permissions. The caller holds the write lock.
        """
        draft = Database(self.path.with_name(f".new-{self.path.name}"))
        try:
            draft._delete()
            draft.path.touch(0o600)
            with (
                closing(sqlite3.connect(draft.path, isolation_level=None)) as db,
                translating_errors("Cannot write to", self.path),
            ):
                _migrate(db)
                _checkpoint(db)
            draft.path.rename(self.path)
            sync_folder(self.path.parent)
        finally:
            draft._delete()

    def _complete_restore(self, db: Connection) -> None:
        try:
            if journal := RestoreJournal.read(self._instance):
                journal.roll_forward(self._instance, trees.published(db)[1])
        except OSError as error:  # The next writer tries again, and reports it.
            _log.info("Could not roll a restore forward: %s", error)

    def _delete(self) -> None:
        for file in self.files:
            file.unlink(missing_ok=True)

    def _inode(self) -> int | None:
        """The file's inode, or None before the first write. A lost or empty file is an error.

        This must run before SQLite opens the file, since SQLite takes an empty file for a new
        store and deletes its log.
        """
        try:
            if (stat := _stat(self.path)) is None:
                if not (self._instance.has_snapshots() or _size(self._wal)):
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
        """Raise if the file is truncated.

        The log is read once for each length of the file, so a request pays only for a `stat`.
        """
        count, size = _pragma(db, "page_count"), _pragma(db, "page_size")
        if (length := _size(self.path)) != self._checked_length or not _size(self._wal):
            if not (length and truncation.has_all_pages(self.path, self._wal, count, size)):
                raise damaged(self.path, "the file is cut short")
            self._checked_length = length

    def _idle_connection(self, inode: int) -> Connection | None:
        with suppress(IndexError):
            while (idle := self._idle.pop())[0] != inode:
                idle[1].close()
            return idle[1]
        return None

    def _connect(self, migrate: bool = True) -> Connection:
        with translating_errors("Cannot open", self.path):
            db = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
        try:
            with translating_errors("Cannot open", self.path):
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
                    _log.info(
                        "Migrated %s from format %d to %d", self.path, version, len(MIGRATIONS)
                    )
        except BaseException as error:
            db.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the damage.
                raise damaged(self.path, "its schema cannot be read") from error
            raise
        return db


@contextmanager
def savepoint(db: Connection) -> Iterator[None]:
    """A nested transaction, which alone is rolled back if the block raises."""
    db.execute("SAVEPOINT part")
    try:
        yield
    except BaseException:
        if db.in_transaction:
            db.execute("ROLLBACK TO part")
        raise
    db.execute("RELEASE part")


def _checkpoint(db: Connection) -> None:
    """Move the write-ahead log into the main file. Closing does so too, but hides a failure."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def is_damage(error: sqlite3.DatabaseError) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith(
        ("unsupported file format", "Could not decode to UTF-8")
    )


def damaged(path: Path, reason: object) -> DamagedStoreError:
    return DamagedStoreError(
        f"The store {path} is damaged: {reason}. `catalog restore FILE` puts a backup back."
    )


@contextmanager
def translating_errors(action: str, path: Path) -> Iterator[None]:
    """Turn SQLite's errors into `CatalogError`, naming a full or read-only disk as the cause."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise damaged(path, error) from error
        name = getattr(error, "sqlite_errorname", "")
        reason = why_unwritable(path) if name.startswith(_DISK_ERRORS) else None
        if name == "SQLITE_FULL":  # The rollback may have freed the space again.
            reason = reason or "the disk is full"
        raise CatalogError(f"{action} {path}: {reason or error}.") from error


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
