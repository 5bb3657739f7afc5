"""The first matches in a chosen order. Ties keep the order of the index, so paging is stable."""

import numpy as np

from catalog.index.index import Index
from catalog.index.matches import Matches
from catalog.index.segment import NO_YEAR
from catalog.support.arrays import Ints, best_first

_AFTER_ANY_YEAR = -(2**20)


def first_in_order(index: Index, matches: Matches, sort: str, count: int) -> Ints:
    """Positions in `matches`. A record without the value comes last."""
    if sort == "relevance":
        return best_first(matches.scores, count)
    if sort in ("year", "oldest"):
        years = index.years[matches.docs].astype(np.int32)
        merits = years if sort == "year" else -years
        return best_first(np.where(years == NO_YEAR, _AFTER_ANY_YEAR, merits), count)
    return _first_by_key(index, matches.docs, sort, count)


def _first_by_key(index: Index, matched: Ints, sort: str, count: int) -> Ints:
    """Whole keys are read only for the docs whose key starts early enough to be among the first."""
    keyed: list[tuple[str, int]] = []
    start = 0
    for segment, docs in index.split(matched):
        keys = segment.sort_keys[sort]
        heads = keys.heads[docs]
        last = np.partition(heads, count - 1)[count - 1] if 0 < count < len(docs) else np.inf
        places = np.flatnonzero(heads <= last)
        whole_keys = map(keys.__getitem__, docs[places].tolist())
        keyed += zip(whole_keys, (places + start).tolist(), strict=True)
        start += len(docs)
    return np.array([place for _, place in sorted(keyed)[:count]], np.intp)
