"""Sorts matches by relevance, year, title or author. Ties keep index order, for stable paging."""

import numpy as np

from catalog.index.index import Index
from catalog.index.matches import Matches
from catalog.index.segment import NO_YEAR
from catalog.support.arrays import Ints, top_k

_AFTER_ANY_YEAR = -(2**20)


def first_in_order(index: Index, matches: Matches, sort: str, count: int) -> Ints:
    """The positions in `matches` of the first `count`. A record without the value comes last."""
    if sort == "relevance":
        return top_k(matches.scores, count)
    if sort in ("year", "oldest"):
        years = index.years[matches.docs].astype(np.int32)
        keys = years if sort == "year" else -years
        return top_k(np.where(years == NO_YEAR, _AFTER_ANY_YEAR, keys), count)
    return _first_by_key(index, matches.docs, sort, count)


def _first_by_key(index: Index, matched: Ints, sort: str, count: int) -> Ints:
    """Whole keys are read only for the docs whose key starts early enough to be among the first."""
    keyed: list[tuple[str, int]] = []
    start = 0
    for segment, docs in index.split(matched):
        keys = segment.sort_keys[sort]
        heads = keys.prefixes[docs]
        last = np.partition(heads, count - 1)[count - 1] if 0 < count < len(docs) else np.inf
        candidates = np.flatnonzero(heads <= last)
        whole_keys = map(keys.__getitem__, docs[candidates].tolist())
        keyed += zip(whole_keys, (candidates + start).tolist(), strict=True)
        start += len(docs)
    return np.array([position for _, position in sorted(keyed)[:count]], np.intp)
