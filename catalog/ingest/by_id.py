"""Within a source, an id is the record, unless the ids are evidently no ids."""

import re
from collections import Counter
from dataclasses import dataclass
from sqlite3 import Connection

from catalog.ingest.comparing import Comparison, agreement, share_a_title, years_differ
from catalog.ingest.matches import Doubt, MatchInput, MatchResult
from catalog.ingest.rows import Rows
from catalog.ingest.thresholds import HANDFUL, is_most
from catalog.model.record import Record
from catalog.store import records, sources
from catalog.store.sources import SourceRow

_CONTAINER = re.compile(r"(?:box|folder|carton|shelf|drawer)\b", re.IGNORECASE)
"""Archivists put these where an accession number belongs, and one holds many items."""


@dataclass(frozen=True)
class _Link:
    """A row, and the stored record with its id that it agrees with best."""

    row: int
    record: int
    agreement: Comparison
    is_trusted: bool
    has_title: bool
    """Whether the two have one title, so that they may be one item whatever else differs."""


def match_by_id(
    db: Connection, rows: Rows, among: MatchInput, source: SourceRow, matches: MatchResult
) -> bool:
    """Adds to `matches`, which has the identical rows.

    Returns False, having matched nothing, if the file numbers its rows anew.
    """
    claimed = set(matches.records.values())
    left = [at for at in range(len(rows)) if at not in matches.records and at not in rows.repeats]
    links = []
    for at in left:
        id = rows.ids[at]
        if free := [n for n in among.by_id.get(id, ())[:HANDFUL] if n not in claimed]:
            is_unique = source.profile.has_unique_ids and rows.id_counts[id] == 1
            links.append(_link(at, rows[at], db, free, is_unique))
    matches.by_id[Comparison.SAME] += sum(bool(rows.ids[at]) for at in matches.identical)
    matches.by_id.update(link.agreement for link in links)
    odd = [link for link in links if link.agreement is not Comparison.SAME]
    if _are_unrelated(matches.by_id) or _has_moved_on(db, rows, odd, left):
        return False
    if odd and is_most(len(claimed) + len(links), sources.size(db, source.number)):
        namesakes = {n for link in odd for n in among.by_title.get(rows.titles[link.row], ())}
        if _has_moved_up(db, rows, odd, namesakes - claimed):
            return False
    suitors = Counter(link.record for link in links if link.is_trusted)
    for link in links:
        if link.is_trusted and suitors[link.record] == 1:
            matches.records[link.row] = link.record
        else:
            matches.doubts[link.row] = Doubt(link.record, "id", may_be_same_item=link.has_title)
    return True


def _link(at: int, row: Record, db: Connection, numbers: list[int], is_unique: bool) -> _Link:
    """An id that several items share must be borne out by the title and year."""
    stored = dict(zip(numbers, records.fetch_imported(db, numbers), strict=True))
    agreements = {number: agreement(old, row) for number, old in stored.items()}
    best, *others = sorted(numbers, key=lambda number: agreements[number].value)
    found, old = agreements[best], stored[best]
    if old.is_document:  # Its title was a guess, and a row that describes it knows better.
        found = Comparison.SAME
    rivals = [agreements[number] for number in others]
    if (
        is_unique
        and not _CONTAINER.match(row.source_id)
        and {*rivals} <= {Comparison.CONTRADICTION}
    ):
        is_trusted = found is not Comparison.CONTRADICTION
    else:
        is_borne_out = found is Comparison.SAME and not years_differ(old, row)
        is_trusted = is_borne_out and found not in rivals and _fits(old, row)
    return _Link(at, best, found, is_trusted, not is_trusted and share_a_title(old, row))


def _fits(old: Record, row: Record) -> bool:
    """Copies of a title share its id, and differ in their place or in a column of their own."""
    pairs = [(old.location, row.location), (old.call_number, row.call_number)]
    pairs += [(old.columns.get(name, ""), cell) for name, cell in row.columns.items()]
    return not any(before and after and before != after for before, after in pairs)


def _are_unrelated(by_id: Counter[Comparison]) -> bool:
    """As those of two sheets are that both count their rows from 1."""
    unrelated = by_id[Comparison.NONE] + by_id[Comparison.CONTRADICTION]
    return unrelated > 1 and not is_most(by_id.total() - unrelated, by_id.total())


def _has_moved_on(db: Connection, rows: Rows, odd: list[_Link], left: list[int]) -> bool:
    """Whether a record whose id has gone to another work is in the file under another id."""
    displaced = (link.record for link in odd)
    ids = {_work(old): old.source_id for old in records.fetch_imported(db, displaced)}
    return bool(ids) and any(
        ids.get(_work(rows[at]), rows.ids[at]) != rows.ids[at] for at in left if rows.ids[at]
    )


def _has_moved_up(db: Connection, rows: Rows, odd: list[_Link], namesakes: set[int]) -> bool:
    """Whether a row with another work's id is a record whose own id the file no longer has."""
    stored = records.fetch_imported(db, namesakes)
    gone = {_work(old) for old in stored if old.source_id not in rows.id_counts}
    return any(_work(rows[link.row]) in gone for link in odd)


def _work(record: Record) -> int:
    return hash((record.title, record.authors, record.year, record.abstract, record.identifiers))
