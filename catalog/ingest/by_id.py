"""Within a source, an id is the record, unless the ids are evidently no ids."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from catalog.ingest.comparing import Agreement, agreement, years_differ
from catalog.ingest.matches import Doubt, Matches
from catalog.ingest.rows import Rows
from catalog.ingest.shares import HANDFUL, is_most
from catalog.record import Record
from catalog.store import records

_CONTAINER = re.compile(r"(?:box|folder|carton|shelf|drawer)\b", re.IGNORECASE)
"""Archivists put these where an accession number belongs, and one holds many items."""


@dataclass(frozen=True)
class _Link:
    """A row, and the stored record with its id that it agrees with best."""

    row: int
    record: int
    agreement: Agreement
    is_trusted: bool


def match_by_id(
    db: Connection, rows: Rows, known: Mapping[str, Sequence[int]], unique: bool, matches: Matches
) -> bool:
    """Adds to `matches`, which has the identical rows. `known` gives the records of each id.

    Returns False, having matched nothing, if the file numbers its rows anew.
    """
    claimed = set(matches.records.values())
    left = [at for at in range(len(rows)) if at not in matches.records and at not in rows.repeats]
    links = []
    for at in left:
        if free := [n for n in known.get(rows.ids[at], ())[:HANDFUL] if n not in claimed]:
            links.append(
                _link(at, rows[at], db, free, unique and rows.id_counts[rows.ids[at]] == 1)
            )
    matches.by_id[Agreement.SAME] += sum(bool(rows.ids[at]) for at in matches.identical)
    matches.by_id.update(link.agreement for link in links)
    if _are_unrelated(matches.by_id) or _have_shifted(db, rows, links, left):
        return False
    suitors = Counter(link.record for link in links if link.is_trusted)
    for link in links:
        if link.is_trusted and suitors[link.record] == 1:
            matches.records[link.row] = link.record
        else:
            matches.doubts[link.row] = Doubt(link.record, "id", may_be_same_item=False)
    return True


def _link(at: int, row: Record, db: Connection, numbers: list[int], is_unique: bool) -> _Link:
    """An id that several items share must be borne out by the title and year."""
    stored = dict(zip(numbers, records.fetch_imported(db, numbers), strict=True))
    agreements = {number: agreement(old, row) for number, old in stored.items()}
    best, *others = sorted(numbers, key=lambda number: agreements[number].value)
    found, old = agreements[best], stored[best]
    if old.is_document:  # Its title was a guess, and a row that describes it knows better.
        found = Agreement.SAME
    rivals = [agreements[number] for number in others]
    if is_unique and not _CONTAINER.match(row.source_id) and {*rivals} <= {Agreement.CONTRADICTION}:
        return _Link(at, best, found, found is not Agreement.CONTRADICTION)
    is_borne_out = found is Agreement.SAME and not years_differ(old, row)
    return _Link(at, best, found, is_borne_out and found not in rivals and _fits(old, row))


def _fits(old: Record, row: Record) -> bool:
    """Copies of a title share its id, and differ in their place or in a column of their own."""
    pairs = [(old.location, row.location), (old.call_number, row.call_number)]
    pairs += [(old.columns.get(name, ""), cell) for name, cell in row.columns.items()]
    return not any(before and after and before != after for before, after in pairs)


def _are_unrelated(by_id: Counter[Agreement]) -> bool:
    """As those of two sheets are that both count their rows from 1."""
    unrelated = by_id[Agreement.NONE] + by_id[Agreement.CONTRADICTION]
    return unrelated > 1 and not is_most(by_id.total() - unrelated, by_id.total())


def _have_shifted(db: Connection, rows: Rows, links: list[_Link], left: list[int]) -> bool:
    """Whether a record's id has gone to another work while the record is there under another id."""
    displaced = (link.record for link in links if link.agreement is not Agreement.SAME)
    ids = {_work(old): old.source_id for old in records.fetch_imported(db, displaced)}
    return bool(ids) and any(
        ids.get(_work(rows[at]), rows.ids[at]) != rows.ids[at] for at in left if rows.ids[at]
    )


def _work(record: Record) -> int:
    return hash((record.title, record.authors, record.year, record.abstract, record.identifiers))
