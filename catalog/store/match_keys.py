"""Stores and looks up the match keys and title keys that `catalog.ingest.linkage.keys` computes."""

import json
from collections.abc import Collection, Iterable, Iterator
from operator import itemgetter
from sqlite3 import Connection

from catalog.store.bulk import BulkInserter

# Plain tuples, since an import makes millions of them.
MatchKey = tuple[int, int, int, int]
"""A row of the table `marks`: hash, record, source and kind."""
TitleKey = tuple[int, int, int]
"""A row of the table `title_keys`: hash, source and record."""

BULK_RECORDS = 200_000
"""How many records' keys are worth gathering for one `put_many`."""


def put(db: Connection, keys: Iterable[MatchKey], titles: Iterable[TitleKey]) -> None:
    db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", keys)
    db.executemany("INSERT OR IGNORE INTO title_keys VALUES (?, ?, ?)", titles)


def put_many(bulk: BulkInserter, keys: list[MatchKey], titles: list[TitleKey]) -> None:
    """Insert in order of hash, so that few pages are written twice."""
    bulk.insert("INSERT OR IGNORE INTO marks", sorted(keys, key=itemgetter(0)))
    bulk.insert("INSERT OR IGNORE INTO title_keys", sorted(titles, key=itemgetter(0)))


def drop(db: Connection, keys: Iterable[MatchKey], titles: Iterable[TitleKey]) -> None:
    db.executemany("DELETE FROM marks WHERE mark = ? AND record = ?", (key[:2] for key in keys))
    db.executemany("DELETE FROM title_keys WHERE title = ? AND source = ? AND record = ?", titles)


def version(db: Connection) -> str:
    """The version of the code that computed the stored keys, or "" if it was never recorded."""
    return str(db.execute("SELECT version FROM keys_version").fetchone()[0])


def set_version(db: Connection, version: str) -> None:
    db.execute("UPDATE keys_version SET version = ?", (version,))


def clear(db: Connection) -> None:
    """Delete all keys, and their version."""
    db.execute("DELETE FROM marks")
    db.execute("DELETE FROM title_keys")
    set_version(db, "")


def with_titles(db: Connection, hashes: Iterable[int]) -> Iterator[TitleKey]:
    query = "SELECT * FROM title_keys WHERE title IN (SELECT value FROM json_each(?))"
    return db.execute(query, (json.dumps(list(hashes)),))


def with_hashes(db: Connection, hashes: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    """(hash, source, record) for each match key with one of these hashes."""
    query = "SELECT mark, source, record FROM marks WHERE mark IN (SELECT value FROM json_each(?))"
    return db.execute(query, (json.dumps(list(hashes)),))


def shared_by_sources(
    db: Connection, hashes: Collection[int] | None
) -> Iterator[tuple[int, list[int]]]:
    """(kind, live records) for each match key that several sources have. None means any hash."""
    condition = "" if hashes is None else "AND mark IN (SELECT value FROM json_each(?))"
    query = f"""
        SELECT kind, group_concat(record) FROM marks
        WHERE record NOT IN (SELECT record FROM withdrawals) {condition}
        GROUP BY mark HAVING min(source) < max(source) ORDER BY kind
    """
    for kind, members in db.execute(query, () if hashes is None else (json.dumps(list(hashes)),)):
        yield kind, sorted(map(int, members.split(",")))
