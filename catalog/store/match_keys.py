"""Hashes by which records that may be the same are found. `ingest.keys` makes them."""

import json
from collections.abc import Collection, Iterable, Iterator
from operator import itemgetter
from sqlite3 import Connection

from catalog.store.bulk import BulkInserter

Mark = tuple[int, int, int, int]
"""Hash, record, source and kind."""
TitleKey = tuple[int, int, int]
"""Hash, source and record."""


def put(db: Connection, marks: Iterable[Mark], titles: Iterable[TitleKey]) -> None:
    db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", marks)
    db.executemany("INSERT OR IGNORE INTO title_keys VALUES (?, ?, ?)", titles)


def put_many(bulk: BulkInserter, marks: list[Mark], titles: list[TitleKey]) -> None:
    """In order, so that few pages are written twice."""
    bulk.insert("INSERT OR IGNORE INTO marks", sorted(marks, key=itemgetter(0)))
    bulk.insert("INSERT OR IGNORE INTO title_keys", sorted(titles, key=itemgetter(0)))


def drop(db: Connection, marks: Iterable[Mark], titles: Iterable[TitleKey]) -> None:
    db.executemany("DELETE FROM marks WHERE mark = ? AND record = ?", (m[:2] for m in marks))
    db.executemany("DELETE FROM title_keys WHERE title = ? AND source = ? AND record = ?", titles)


def with_titles(db: Connection, titles: Iterable[int]) -> Iterator[TitleKey]:
    query = "SELECT * FROM title_keys WHERE title IN (SELECT value FROM json_each(?))"
    return db.execute(query, (json.dumps(list(titles)),))


def with_marks(db: Connection, marks: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    """The hash, source and record of each."""
    query = "SELECT mark, source, record FROM marks WHERE mark IN (SELECT value FROM json_each(?))"
    return db.execute(query, (json.dumps(list(marks)),))


def shared_marks(db: Connection, only: Collection[int] | None) -> Iterator[tuple[int, list[int]]]:
    """The kind and the live records of each mark that several sources have."""
    these = "" if only is None else "AND mark IN (SELECT value FROM json_each(?))"
    query = f"""
        SELECT kind, group_concat(record) FROM marks
        WHERE record NOT IN (SELECT record FROM withdrawals) {these}
        GROUP BY mark HAVING min(source) < max(source) ORDER BY kind
    """
    for kind, members in db.execute(query, () if only is None else (json.dumps(list(only)),)):
        yield kind, sorted(map(int, members.split(",")))
