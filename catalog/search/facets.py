"""Counts facet values over a search's matches, and finds the docs that pass a facet filter."""

import numpy as np

from catalog.errors import QueryError
from catalog.index.facets import facet_key
from catalog.index.index import Index
from catalog.index.schema import TERM_FACETS
from catalog.index.segment import NO_DOCS, NO_YEAR
from catalog.model.record import FACETS
from catalog.search.parser import as_indexed, year_range
from catalog.search.results import FacetValue
from catalog.support.arrays import Ints, top_k, value_counts
from catalog.topics.tree import Tree

VALUES_SHOWN = 10
_YEAR_STEPS = (1, 5, 10, 25, 50, 100, 500, 1000)
_MAX_YEAR_RANGES = 12
_LATEST_YEAR = 2100


def count_facets(index: Index, docs: Ints) -> dict[str, list[FacetValue]]:
    counted = {name: most_common_values(index, name, docs, VALUES_SHOWN) for name in TERM_FACETS}
    return counted | {"year": year_ranges(index.years.take(docs))}


def topic_facet(tree: Tree, scope: int, counts: Ints) -> list[FacetValue]:
    """The children of `scope` that hold a match, those with the most first."""
    below = counts.nonzero()[0]
    children = below[tree.hierarchy.parents[below] == scope]
    values = [
        FacetValue(tree.id(topic), tree.labels[topic], int(counts[topic]))
        for topic in children.tolist()
    ]
    return sorted(values, key=lambda value: -value.count)


def filtered_docs(index: Index, facet: str, value: str) -> Ints:
    """The live docs that have this value, in any of its spellings."""
    if facet == "year":
        if not (years := year_range(value)):
            raise QueryError(f"A year filter looks like 1990 or 1990-1999, not {value[:30]!r}.")
        first, last = max(years[0], NO_YEAR + 1), years[1]
        docs = np.flatnonzero((index.years >= first) & (index.years <= last))
    else:
        key = facet_key(FACETS[facet], as_indexed(facet, value))
        found = [
            segment.facets[facet].postings(key) + base
            for base, segment in index.segments_with_bases()
        ]
        docs = np.concatenate([NO_DOCS, *found])
    return docs.compress(index.is_live[docs]).astype(np.int32)


def year_ranges(years: Ints) -> list[FacetValue]:
    """Counts by range of years, oldest first, in the finest step that needs at most 12 ranges."""
    present, counts = value_counts(np.maximum(years, NO_YEAR), _LATEST_YEAR)
    pairs = [(y, n) for y, n in zip(present.tolist(), counts.tolist(), strict=True) if y != NO_YEAR]
    step = next(s for s in _YEAR_STEPS if len({year // s for year, _ in pairs}) <= _MAX_YEAR_RANGES)
    totals: dict[int, int] = {}
    for year, count in pairs:
        totals[year - year % step] = totals.get(year - year % step, 0) + count
    values = {f"{y}-{y + step - 1}" if step > 1 else str(y): n for y, n in totals.items()}
    return [
        FacetValue(value, FACETS["year"].display(value), count) for value, count in values.items()
    ]


def most_common_values(index: Index, name: str, docs: Ints, limit: int) -> list[FacetValue]:
    """The `limit` values of a facet that most of the docs have, with exact counts."""
    if not len(docs):
        return []
    columns = [segment.facets[name] for segment in index.segments]
    in_largest, *others = (local_docs for _, local_docs in index.split(docs))
    # The small segments are counted in full, so the large one knows which values it must count.
    keys, counts = [columns[0].keys[:0]], []
    for column, local_docs in zip(columns[1:], others, strict=True):
        values, value_counts = column.count(local_docs)
        keys.append(column.keys[values])
        counts.append(value_counts)
    other_keys = np.concatenate(keys)
    values, totals = columns[0].count_most_common(in_largest, limit, also=other_keys)
    if len(other_keys):
        all_keys = np.concatenate([columns[0].keys[values], other_keys])
        distinct_keys, inverse = np.unique(all_keys, return_inverse=True)
        totals = np.bincount(inverse, np.concatenate([totals, *counts])).astype(np.int64)
        best_keys, totals = _most_frequent(distinct_keys, totals, limit)
        labels = [_label(index, name, key) for key in best_keys.tolist()]
    else:
        values, totals = _most_frequent(values, totals, limit)
        labels = [columns[0].labels[value] for value in values.tolist()]
    found = map(FacetValue, labels, labels, totals.tolist())
    return sorted(found, key=lambda value: (-value.count, value.value))


def _most_frequent(values: Ints, counts: Ints, limit: int) -> tuple[Ints, Ints]:
    """The `limit` values with the highest counts, and those counts, in no particular order."""
    if len(values) <= limit:
        return values, counts
    best = top_k(counts, limit)
    return values.take(best), counts.take(best)


def _label(index: Index, name: str, key: int) -> str:
    """The value's spelling in the largest segment in which a live doc has it."""
    for base, segment in index.segments_with_bases():
        column = segment.facets[name]
        docs = column.postings(key)
        if len(docs) > len(index.deleted) or index.is_live[docs + base].any():
            break
    return column.labels[column.find(key) or 0]
