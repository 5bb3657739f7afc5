"""Which source does a file belong to?"""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from sqlite3 import Connection

from catalog.record import Record
from catalog.store.identity import SAME, key_of, likeness
from catalog.store.records import decode

_ENOUGH_VOTES = 2000
_RECORDS_PER_KEY = 50


def source_names(db: Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sources ORDER BY number")]


def source_number(db: Connection, name: str) -> int | None:
    row = db.execute("SELECT number FROM sources WHERE name = ?", (name,)).fetchone()
    return int(row[0]) if row else None


def add_source(db: Connection, name: str, family: str) -> int:
    query = "INSERT INTO sources (name, family) VALUES (?, ?) RETURNING number"
    return int(db.execute(query, (name, family)).fetchone()[0])


def source_size(db: Connection, name: str) -> int:
    query = "SELECT count(*) FROM records WHERE source = ?"
    return int(db.execute(query, (source_number(db, name),)).fetchone()[0])


def unused_name(db: Connection, wanted: str) -> str:
    names = (wanted if n == 1 else f"{wanted} ({n})" for n in count(1))
    return next(name for name in names if source_number(db, name) is None)


def repeated_source(db: Connection, records: Iterable[Record], family: str) -> str | None:
    """The source that these records mostly repeat: where ids meet, the works are the same.

    Records without ids meet whenever two exports happen to hold one work. So they count only in
    the same family of formats, and only if they are half of the file or half of the source.
    """
    query = """
        SELECT name, family, records.number, fields FROM records
        JOIN sources ON sources.number = source WHERE key = ? LIMIT ?
    """
    if not db.execute("SELECT 1 FROM records").fetchone():
        return None
    alike: Counter[str] = Counter()
    met: Counter[str] = Counter()
    with_ids, size = set(), 0
    for size, record in enumerate(records, 1):  # noqa: B007
        rows = db.execute(query, (key_of(record), _RECORDS_PER_KEY)).fetchall()
        rows = [row for row in rows if record.source_id or row[1] == family]
        same = {name for name, _, *row in rows if likeness(decode(*row), record) >= SAME}
        met.update({row[0] for row in rows})
        alike.update(same)
        if record.source_id:
            with_ids |= same
        if any(alike[name] >= _ENOUGH_VOTES for name in same):
            break
    for name, votes in alike.most_common():
        needed = met[name] if name in with_ids else max(met[name], min(size, source_size(db, name)))
        if 2 * votes >= needed:
            return name
    return None
