"""Checks a store file of any schema version for corruption, for backups and restores."""

import sqlite3
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

import orjson

from catalog.errors import CatalogError
from catalog.store import records
from catalog.store.database import is_damage, translating_errors

_JSON_COLUMNS = {"fields", "recipe", "keywords", "see_also", "taken", "profile", "report", "detail"}
_STRUCTURED = ("{", "[", "=LDR")
_ZEROED_SECTOR = "\0" * 512


def damage_in(path: Path) -> str | None:
    """A description of the first fault found, or None.

    SQLite checks its B-trees and indexes, but keeps no checksum of values. So every value is read.
    """
    with translating_errors("Cannot read", path), closing(sqlite3.connect(path)) as db:
        db.text_factory = bytes.decode
        try:
            return _structural_damage(db) or _damaged_table(db)
        except sqlite3.DatabaseError as error:
            if is_damage(error) or error.sqlite_errorname == "SQLITE_ERROR":
                return str(error)
            raise
        except UnicodeDecodeError:
            return "its schema cannot be read"


def _structural_damage(db: Connection) -> str | None:
    if (finding := str(db.execute("PRAGMA integrity_check(1)").fetchone()[0])) != "ok":
        return finding.splitlines()[-1]
    if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
        return f"a row that {orphan[0]} refers to is missing from {orphan[2]}"
    if not db.execute("SELECT 1 FROM published").fetchone():
        return "it names no snapshot"
    return None


def _damaged_table(db: Connection) -> str | None:
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        try:
            _read_all_values(db, table, page_size)
        except (ValueError, TypeError, CatalogError):
            return f"a value in the table {table} cannot be read"
    return None


def _read_all_values(db: Connection, table: str, page_size: int) -> None:
    """Raises `ValueError` or `TypeError` at a value that cannot be what was stored."""
    rows = db.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
    columns = [column[0] for column in rows.description]
    for row in rows:
        for column, value in zip(columns, row, strict=True):
            if not (value and isinstance(value, str)):
                continue
            if (table, column) == ("records", "fields"):
                records.decode(0, value)
            elif column in _JSON_COLUMNS:
                orjson.loads(value)
            elif _ZEROED_SECTOR in value and _was_zeroed(value, page_size):
                raise ValueError(column)


def _was_zeroed(text: str, page_size: int) -> bool:
    """Whether a run of NULs is damage. An original in RIS or BibTeX may have come with one.

    Of a value's overflow pages, only the last can be zeroed without breaking their chain, and
    SQLite fills that one to more than three quarters.
    """
    trailing = len(text) - len(text.rstrip("\0"))
    return text.startswith(_STRUCTURED) or page_size * 3 // 4 < trailing < page_size
