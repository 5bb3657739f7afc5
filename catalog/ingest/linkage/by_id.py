"""Links rows to stored records by their source ids, unless the ids are just shifted row numbers."""

import re
from collections import Counter
from dataclasses import dataclass
from sqlite3 import Connection

from catalog.ingest.linkage.comparison import MatchLevel, compare, have_same_title, years_differ
from catalog.ingest.linkage.links import LinkCandidates, Links, PossibleLink
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.linkage.thresholds import MIN_EVIDENCE, is_most
from catalog.model.record import Record
from catalog.store import records, sources
from catalog.store.sources import SourceRow

_CONTAINER_ID = re.compile(r"(?:box|folder|carton|shelf|drawer)\b", re.IGNORECASE)
"""Archives often give a container's label as the id, and one container holds many items."""


@dataclass(frozen=True)
class _IdPair:
    """A row, and the best of the stored records that have its id."""

    row: int
    record: int
    comparison: MatchLevel
    is_trusted: bool
    same_title: bool
    """Whether an untrusted pair has one title, and so may be one item whatever else differs."""


def link_by_id(
    db: Connection, rows: Rows, candidates: LinkCandidates, source: SourceRow, links: Links
) -> bool:
    """Add to `links`, which already has the identical rows.

    Returns False, having linked nothing, if the file has renumbered its rows.
    """
    linked = set(links.records.values())
    unlinked = [i for i in range(len(rows)) if i not in links.records and i not in rows.repeats]
    pairs = []
    for i in unlinked:
        id = rows.ids[i]
        if numbers := [n for n in candidates.by_id.get(id, ())[:MIN_EVIDENCE] if n not in linked]:
            is_unique = source.profile.has_unique_ids and rows.id_counts[id] == 1
            pairs.append(_best_pair(i, rows[i], db, numbers, is_unique))
    links.id_comparisons[MatchLevel.SAME] += sum(bool(rows.ids[i]) for i in links.identical)
    links.id_comparisons.update(pair.comparison for pair in pairs)
    differing = [pair for pair in pairs if pair.comparison is not MatchLevel.SAME]
    if _are_unrelated(links.id_comparisons):
        return False
    if _has_work_under_new_id(db, rows, differing, unlinked):
        return False
    if differing and is_most(len(linked) + len(pairs), sources.size(db, source.number)):
        same_title = {
            n for pair in differing for n in candidates.by_title.get(rows.title_keys[pair.row], ())
        }
        if _has_lost_own_id(db, rows, differing, same_title - linked):
            return False
    rows_per_record = Counter(pair.record for pair in pairs if pair.is_trusted)
    for pair in pairs:
        if pair.is_trusted and rows_per_record[pair.record] == 1:
            links.records[pair.row] = pair.record
        else:
            links.possible[pair.row] = PossibleLink(pair.record, "id", pair.same_title)
    return True


def _best_pair(
    position: int, row: Record, db: Connection, numbers: list[int], is_unique: bool
) -> _IdPair:
    """A unique id is trusted unless contradicted. A shared one needs the same title and year."""
    stored = dict(zip(numbers, records.fetch_imported(db, numbers), strict=True))
    comparisons = {number: compare(old, row) for number, old in stored.items()}
    best, *others = sorted(numbers, key=lambda number: comparisons[number].value)
    comparison, old = comparisons[best], stored[best]
    if old.is_document:  # Its title was a guess, and a row that describes it knows better.
        comparison = MatchLevel.SAME
    runners_up = [comparisons[number] for number in others]
    if (
        is_unique
        and not _CONTAINER_ID.match(row.source_id)
        and {*runners_up} <= {MatchLevel.CONTRADICTION}
    ):
        is_trusted = comparison is not MatchLevel.CONTRADICTION
    else:
        is_confirmed = comparison is MatchLevel.SAME and not years_differ(old, row)
        is_trusted = is_confirmed and comparison not in runners_up and _has_no_conflict(old, row)
    return _IdPair(
        position, best, comparison, is_trusted, not is_trusted and have_same_title(old, row)
    )


def _has_no_conflict(old: Record, row: Record) -> bool:
    """Copies of a title share its id, and differ in location, call number or some column."""
    pairs = [(old.location, row.location), (old.call_number, row.call_number)]
    pairs += [(old.columns.get(name, ""), cell) for name, cell in row.columns.items()]
    return not any(before and after and before != after for before, after in pairs)


def _are_unrelated(comparisons: Counter[MatchLevel]) -> bool:
    """Whether most shared ids name other works, as in two sheets that both count from 1."""
    unrelated = comparisons[MatchLevel.NONE] + comparisons[MatchLevel.CONTRADICTION]
    return unrelated > 1 and not is_most(comparisons.total() - unrelated, comparisons.total())


def _has_work_under_new_id(
    db: Connection, rows: Rows, differing: list[_IdPair], unlinked: list[int]
) -> bool:
    """Whether a record whose id now names another work is in the file under another id."""
    displaced = (pair.record for pair in differing)
    ids = {_work_hash(old): old.source_id for old in records.fetch_imported(db, displaced)}
    return bool(ids) and any(
        ids.get(_work_hash(rows[i]), rows.ids[i]) != rows.ids[i] for i in unlinked if rows.ids[i]
    )


def _has_lost_own_id(
    db: Connection, rows: Rows, differing: list[_IdPair], same_title: set[int]
) -> bool:
    """Whether a row with another work's id equals a record whose id has left the file."""
    stored = records.fetch_imported(db, same_title)
    gone = {_work_hash(old) for old in stored if old.source_id not in rows.id_counts}
    return any(_work_hash(rows[pair.row]) in gone for pair in differing)


def _work_hash(record: Record) -> int:
    return hash((record.title, record.authors, record.year, record.abstract, record.identifiers))
