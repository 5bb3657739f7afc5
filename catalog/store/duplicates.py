"""The same work from several sources. It is reported, and never merged."""

import json
from collections.abc import Collection, Iterable
from sqlite3 import Connection

from catalog.ids import RECORD_IDS
from catalog.record import Record
from catalog.reports import Duplicate
from catalog.store.identity import MARK_KINDS, marks_of
from catalog.store.records import fetch, hashed

_FEW = 2000


def put_marks(db: Connection, number: int, source: int, record: Record) -> None:
    for mark, kind in _hashed_marks(record):
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", (mark, number, source, kind))


def drop_marks(db: Connection, number: int, record: Record) -> None:
    for mark, _ in _hashed_marks(record):
        db.execute("DELETE FROM marks WHERE mark = ? AND record = ?", (mark, number))


def likely_duplicates(db: Connection, among: Collection[int] | None = None) -> list[Duplicate]:
    """Groups of live records that share a mark: all, or those with a member `among` these."""
    kinds: dict[tuple[int, ...], int] = {}
    reported: dict[int, frozenset[int]] = {}
    for kind, members in _shared_marks(db, among):
        group = tuple(sorted(map(int, members.split(","))))
        is_new = not reported.get(group[0], frozenset()).issuperset(group)
        if is_new and (among is None or any(number in among for number in group)):
            kinds[group] = kind
            reported |= dict.fromkeys(group, frozenset(group))
    groups = sorted(kinds)
    firsts = fetch(db, [group[0] for group in groups])
    return [
        Duplicate(tuple(map(RECORD_IDS.of, group)), first.display_title, MARK_KINDS[kinds[group]])
        for group, first in zip(groups, firsts, strict=True)
    ]


def _shared_marks(db: Connection, among: Collection[int] | None) -> Iterable[tuple[int, str]]:
    """The kind and the records of each mark that several sources have."""
    query = """
        SELECT kind, group_concat(record) FROM marks
        WHERE record NOT IN (SELECT record FROM withdrawals) {}
        GROUP BY mark HAVING min(source) < max(source) ORDER BY kind
    """
    if among is None or len(among) > _FEW:
        return db.execute(query.format(""))
    # A small import need not look at every mark in the catalog.
    marks = [mark for record in fetch(db, among) for mark, _ in _hashed_marks(record)]
    only_these = "AND mark IN (SELECT value FROM json_each(?))"
    return db.execute(query.format(only_these), (json.dumps(marks),))


def _hashed_marks(record: Record) -> list[tuple[int, int]]:
    return [(hashed(mark.encode()), kind) for kind, mark in marks_of(record)]
