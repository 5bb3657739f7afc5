"""The first matches in a chosen order. Ties keep the order of the index, so paging is stable."""

import numpy as np

from catalog.arrays import Ints, best_first
from catalog.index.index import Index
from catalog.index.matches import Matches
from catalog.index.segment import NO_YEAR


def first_in_order(index: Index, matches: Matches, sort: str, count: int) -> Ints:
    """Positions in `matches`. A record without the value comes last."""
    if sort == "relevance":
        return best_first(matches.scores, count)
    if sort in ("year", "oldest"):
        years = index.years[matches.docs].astype(np.int32)
        return best_first(
            np.where(years == NO_YEAR, -(2**20), years if sort == "year" else -years), count
        )
    keyed: list[tuple[str, int]] = []
    start = 0
    for segment, docs in index.split(matches.docs):
        keys = segment.sort_keys[sort]
        heads = keys.heads[docs]
        last = np.partition(heads, count - 1)[count - 1] if 0 < count < len(docs) else np.inf
        places = np.flatnonzero(heads <= last)
        keyed += zip(
            map(keys.__getitem__, docs[places].tolist()), (places + start).tolist(), strict=True
        )
        start += len(docs)
    return np.array([place for _, place in sorted(keyed)[:count]], np.intp)
