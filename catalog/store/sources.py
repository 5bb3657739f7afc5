"""Which source does a file belong to?"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from operator import countOf
from sqlite3 import Connection

from catalog.record import Record
from catalog.store.identity import SAME, key_of, likeness, what_remains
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
    the same family of formats, only if they are half of the file or half of the source, and only
    if they would not write over what the source says of those works.
    """
    query = """
        SELECT name, family, records.number, fields FROM records
        JOIN sources ON sources.number = source WHERE key = ? LIMIT ?
    """
    if not db.execute("SELECT 1 FROM records").fetchone():
        return None
    overlaps: defaultdict[str, _Overlap] = defaultdict(_Overlap)
    size = 0
    for record in records:
        size += 1
        namesakes = defaultdict(list)
        for name, its_family, *row in db.execute(query, (key_of(record), _RECORDS_PER_KEY)):
            if record.source_id or its_family == family:
                namesakes[name].append(decode(*row))
        for name, stored in namesakes.items():
            overlaps[name].meet(stored, record)
        if any(overlaps[name].alike >= _ENOUGH_VOTES for name in namesakes):
            break
    for name, overlap in sorted(overlaps.items(), key=lambda pair: -pair[1].alike):
        if overlap.is_a_repeat(min(size, source_size(db, name))):
            return name
    return None


@dataclass
class _Overlap:
    """How a file's records compare with those of one source that have their keys."""

    met: int = 0
    alike: int = 0
    has_ids: bool = False
    kept: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)
    """By field or column, how many stored records would keep or lose it in an update."""

    def meet(self, stored: Iterable[Record], record: Record) -> None:
        self.met += 1
        same = [old for old in stored if likeness(old, record) >= SAME]
        self.alike += bool(same)
        if same and record.source_id:
            self.has_ids = True
        elif same:
            outcomes = (what_remains(old, record) for old in same)
            for name, remains in min(outcomes, key=lambda o: countOf(o.values(), False)).items():
                (self.kept if remains else self.lost)[name] += 1

    def is_a_repeat(self, smaller_size: int) -> bool:
        """Corrections touch a record here and there. Another export differs in a whole column."""
        if self.has_ids:
            return 2 * self.alike >= self.met
        overwrites = any(lost > max(1, self.kept[name]) for name, lost in self.lost.items())
        return 2 * self.alike >= max(self.met, smaller_size) and not overwrites
