"""Exact facet counts over the matches, and narrowing by a facet's value."""

import numpy as np

from catalog.arrays import Ints, best_first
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


def count_facets(index: Index, docs: Ints) -> dict[str, list[FacetValue]]:
    counted = {name: commonest(index, name, docs, VALUES_SHOWN) for name in FACETS}
    return counted | {"year": year_ranges(index.years[docs])}


def topic_facet(tree: Tree, scope: int, counts: Ints) -> list[FacetValue]:
    """The topics just below `scope` that hold a match, fullest first."""
    held = [(at, count) for at in tree.outline.children(scope) if (count := int(counts[at]))]
    held.sort(key=lambda item: -item[1])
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
    counts = np.bincount(years[years > NO_YEAR])
    present = counts.nonzero()[0]
    pairs = list(zip(present.tolist(), counts[present].tolist(), strict=True))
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
    counted = [segment.facets[name].count(own) for segment, own in index.split(docs)]
    if len(columns) == 1:
        values, counts = counted[0]
        best = best_first(counts, limit)
        labels = [columns[0].labels[value] for value in values[best].tolist()]
    else:
        every = [column.keys[values] for column, (values, _) in zip(columns, counted, strict=True)]
        keys, inverse = np.unique(np.concatenate(every), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([n for _, n in counted])).astype(np.int64)
        best = best_first(counts, limit)
        labels = [
            next(c.labels[value] for c in columns if (value := c.find(key)) is not None)
            for key in keys[best].tolist()
        ]
    found = map(FacetValue, labels, labels, counts[best].tolist())
    return sorted(found, key=lambda value: (-value.count, value.value))
