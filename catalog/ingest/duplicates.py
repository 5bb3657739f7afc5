"""Records that seem to be one work. They are reported, and never merged."""

from collections.abc import Collection
from sqlite3 import Connection

from catalog.ingest.keys import MARK_KINDS, stored_keys
from catalog.model.ids import RECORD_IDS
from catalog.model.reports import Duplicate
from catalog.store import imports, match_keys, records, sources

_FEW = 2000


def likely_duplicates(db: Connection, among: Collection[int] | None = None) -> list[Duplicate]:
    """All groups of public records, or those with a member `among` these.

    A group is records of several sources that share a mark, or a pair that an import left in doubt.
    """
    shared = [(members, MARK_KINDS[kind]) for kind, members in _shared_marks(db, among)]
    shared += [([earlier, later], by) for earlier, later, by in imports.doubtful_pairs(db)]
    reasons: dict[tuple[int, ...], str] = {}
    reported: dict[int, frozenset[int]] = {}
    for members, by in shared:
        group = tuple(sorted(members))
        is_new = not reported.get(group[0], frozenset()).issuperset(group)
        if is_new and (among is None or any(number in among for number in group)):
            reasons[group] = by
            reported |= dict.fromkeys(group, frozenset(group))
    groups = sorted(reasons)
    firsts = records.fetch(db, [group[0] for group in groups])
    return [
        Duplicate(tuple(map(RECORD_IDS.of, group)), first.display_title, reasons[group])
        for group, first in zip(groups, firsts, strict=True)
    ]


def _shared_marks(db: Connection, among: Collection[int] | None) -> list[tuple[int, list[int]]]:
    if len(sources.listed(db)) < 2:
        return []
    if among is None or len(among) > _FEW:
        return list(match_keys.shared_marks(db, None))
    # A small import need not look at every mark in the catalog.
    marks = [m[0] for r in records.fetch_imported(db, among) for m in stored_keys(r, 0, 0)[0]]
    return list(match_keys.shared_marks(db, marks))
