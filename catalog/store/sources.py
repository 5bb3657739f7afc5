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


def source_number(db: Connection, name: str) -> int:
    """The source is made if it is new."""
    db.execute("INSERT OR IGNORE INTO sources (name) VALUES (?)", (name,))
    return int(db.execute("SELECT number FROM sources WHERE name = ?", (name,)).fetchone()[0])


def unused_name(db: Connection, wanted: str) -> str:
    taken = set(source_names(db))
    names = (wanted if n == 1 else f"{wanted} ({n})" for n in count(1))
    return next(name for name in names if name not in taken)


def repeated_source(db: Connection, records: Iterable[Record]) -> str | None:
    """The source that these records mostly repeat: where ids meet, the works are the same."""
    query = """
        SELECT name, records.number, fields FROM records JOIN sources ON sources.number = source
        WHERE key = ? LIMIT ?
    """
    alike: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for record in records:
        rows = db.execute(query, (key_of(record), _RECORDS_PER_KEY)).fetchall()
        met.update({name for name, _, _ in rows})
        alike.update({name for name, *row in rows if likeness(decode(*row), record) >= SAME})
        if max(alike.values(), default=0) >= _ENOUGH_VOTES:
            break
    return next((name for name, n in alike.most_common() if 2 * n >= met[name]), None)
