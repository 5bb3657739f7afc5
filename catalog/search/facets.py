"""Exact facet counts over the matches, and narrowing by a facet's value."""

import numpy as np

from catalog.arrays import Ints, best_first, tally
from catalog.errors import QueryError
from catalog.index.facets import FACETS
from catalog.index.index import Index
from catalog.index.segment import NO_DOCS, NO_YEAR
from catalog.search.parser import year_range
from catalog.search.results import FacetValue
from catalog.topics.tree import Tree

VALUES_SHOWN = 10
_YEAR_STEPS = (1, 5, 10, 25, 50, 100, 500, 1000)
_YEAR_RANGES = 12
_LATEST_YEAR = 2100


def count_facets(index: Index, docs: Ints) -> dict[str, list[FacetValue]]:
    counted = {name: commonest(index, name, docs, VALUES_SHOWN) for name in FACETS}
    return counted | {"year": year_ranges(index.years.take(docs))}


def topic_facet(tree: Tree, scope: int, counts: Ints) -> list[FacetValue]:
    """The topics just below `scope` that hold a match, fullest first."""
    below = counts.nonzero()[0]
    children = below[tree.outline.parents[below] == scope]
    held = sorted(
        zip(children.tolist(), counts[children].tolist(), strict=True), key=lambda item: -item[1]
    )
    return [FacetValue(tree.id(at), tree.labels[at], count) for at, count in held]


def holders(index: Index, facet: str, value: str) -> Ints:
    """The live docs that have this value, in any of its spellings."""
    if facet == "year":
        if not (years := year_range(value)):
            raise QueryError(f"A year filter looks like 1990 or 1990-1999, not {value[:30]!r}.")
        docs = np.flatnonzero(
            (index.years >= max(years[0], NO_YEAR + 1)) & (index.years <= years[1])
        )
    else:
        key = FACETS[facet].key(value)
        found = [segment.facets[facet].holders(key) + base for base, segment in index.parts()]
        docs = np.concatenate([NO_DOCS, *found])
    return docs.compress(index.is_live[docs]).astype(np.int32)


def year_ranges(years: Ints) -> list[FacetValue]:
    """Oldest first, in the finest round steps of which a dozen hold all the years."""
    present, counts = tally(np.maximum(years, NO_YEAR), _LATEST_YEAR)
    pairs = [(y, n) for y, n in zip(present.tolist(), counts.tolist(), strict=True) if y != NO_YEAR]
    step = next(s for s in _YEAR_STEPS if len({year // s for year, _ in pairs}) <= _YEAR_RANGES)
    totals: dict[int, int] = {}
    for year, count in pairs:
        totals[year - year % step] = totals.get(year - year % step, 0) + count
    values = {f"{y}-{y + step - 1}" if step > 1 else str(y): n for y, n in totals.items()}
    return [FacetValue(value, value.replace("-", "–"), count) for value, count in values.items()]


def commonest(index: Index, name: str, docs: Ints, limit: int) -> list[FacetValue]:
    if not len(docs):
        return []
    columns = [segment.facets[name] for segment in index.segments]
    own, *others = (local for _, local in index.split(docs))
    rest = [column.count(local) for column, local in zip(columns[1:], others, strict=True)]
    keys = np.concatenate(
        [columns[0].keys[:0], *(c.keys[v] for c, (v, _) in zip(columns[1:], rest, strict=True))]
    )
    values, counts = columns[0].count_commonest(own, limit, also=keys)
    if len(keys):
        keys, inverse = np.unique(
            np.concatenate([columns[0].keys[values], keys]), return_inverse=True
        )
        counts = np.bincount(inverse, np.concatenate([counts, *(n for _, n in rest)])).astype(
            np.int64
        )
        best = best_first(counts, limit)
        labels = [
            next(c.labels[value] for c in columns if (value := c.find(key)) is not None)
            for key in keys[best].tolist()
        ]
    else:
        best = best_first(counts, limit)
        labels = [columns[0].labels[value] for value in values[best].tolist()]
    found = map(FacetValue, labels, labels, counts[best].tolist())
    return sorted(found, key=lambda value: (-value.count, value.value))
