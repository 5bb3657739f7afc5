"""Exact facet counts over the matches, and narrowing by a facet's value."""

import numpy as np

from catalog.arrays import Ints, best_first
from catalog.index.facets import FACETS
from catalog.index.index import Index
from catalog.index.segment import NO_DOCS
from catalog.search.results import FacetValue

VALUES_SHOWN = 10


def count_facets(index: Index, docs: Ints) -> dict[str, list[FacetValue]]:
    return {name: _commonest(index, name, docs) if len(docs) else [] for name in FACETS}


def holders(index: Index, facet: str, value: str) -> Ints:
    """The live docs that have this value, in any of its spellings."""
    key = FACETS[facet].key(value)
    found = [segment.facets[facet].holders(key) + base for base, segment in index.parts()]
    docs = np.concatenate([NO_DOCS, *found])
    return docs.compress(index.is_live[docs])


def _commonest(index: Index, name: str, docs: Ints) -> list[FacetValue]:
    columns = [segment.facets[name] for segment in index.segments]
    counted = [segment.facets[name].count(own) for segment, own in index.split(docs)]
    if len(columns) == 1:
        values, counts = counted[0]
        best = best_first(counts, VALUES_SHOWN)
        labels = [columns[0].labels[value] for value in values[best].tolist()]
    else:
        every = [column.keys[values] for column, (values, _) in zip(columns, counted, strict=True)]
        keys, inverse = np.unique(np.concatenate(every), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([n for _, n in counted])).astype(np.int64)
        best = best_first(counts, VALUES_SHOWN)
        labels = [
            next(c.labels[value] for c in columns if (value := c.find(key)) is not None)
            for key in keys[best].tolist()
        ]
    found = map(FacetValue, labels, counts[best].tolist())
    return sorted(found, key=lambda value: (-value.count, value.value))
