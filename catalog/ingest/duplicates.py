"""Lists groups of stored records that seem to be one work. Nothing is merged."""

from collections.abc import Collection
from sqlite3 import Connection

from catalog.ingest.linkage.keys import MATCH_KEY_KINDS, match_key_hashes
from catalog.model.ids import RECORD_IDS
from catalog.model.reports import Duplicate
from catalog.store import imports, match_keys, records, sources

_MAX_LOOKUPS = 2000


def likely_duplicates(db: Connection, among: Collection[int] | None = None) -> list[Duplicate]:
    """All groups of public records, or those with a member `among` these.

    A group is records of several sources that share a match key, or a doubtful pair.
    """
    shared = [(members, MATCH_KEY_KINDS[kind]) for kind, members in _shared_match_keys(db, among)]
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


def _shared_match_keys(
    db: Connection, among: Collection[int] | None
) -> list[tuple[int, list[int]]]:
    if len(sources.listed(db)) < 2:
        return []
    if among is None or len(among) > _MAX_LOOKUPS:
        return list(match_keys.shared_by_sources(db, None))
    # A small import need not look at every match key in the catalog.
    hashes = [
        key for record in records.fetch_imported(db, among) for key in match_key_hashes(record)
    ]
    return list(match_keys.shared_by_sources(db, hashes))
