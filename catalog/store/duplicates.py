"""The same work from several sources. It is reported, and never merged."""

from collections.abc import Collection
from sqlite3 import Connection

from catalog.ids import RECORD_IDS
from catalog.record import Record
from catalog.reports import Duplicate
from catalog.store.identity import MARK_KINDS, marks_of
from catalog.store.records import fetch, hashed


def put_marks(db: Connection, number: int, source: int, record: Record) -> None:
    for kind, mark in marks_of(record):
        row = hashed(mark.encode()), number, source, kind
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", row)


def drop_marks(db: Connection, number: int, record: Record) -> None:
    for _, mark in marks_of(record):
        row = hashed(mark.encode()), number
        db.execute("DELETE FROM marks WHERE mark = ? AND record = ?", row)


def likely_duplicates(db: Connection, among: Collection[int] | None = None) -> list[Duplicate]:
    """Groups of live records that share a mark: all, or those with a member `among` these."""
    query = """
        SELECT kind, group_concat(record) FROM marks
        WHERE record NOT IN (SELECT record FROM withdrawals)
        GROUP BY mark HAVING min(source) < max(source) ORDER BY kind
    """
    kinds: dict[tuple[int, ...], int] = {}
    reported: dict[int, frozenset[int]] = {}
    for kind, members in db.execute(query):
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
