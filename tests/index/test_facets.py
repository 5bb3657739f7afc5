"""Tests that pruned facet counting gives the same counts as counting every document."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.index.building.facets import FacetShard, facet_arrays
from catalog.index.facets import FacetColumn
from catalog.support.strings import Strings

DOCS = 60_000


@settings(max_examples=12)
@given(st.integers(0, 99), st.floats(1.1, 3), st.floats(0.4, 1))
def test_counts_of_the_most_common_values_are_exact(seed, skew, share):
    rng = np.random.default_rng(seed)
    entries = np.unique(rng.zipf(skew, DOCS), return_inverse=True)[1]
    keys = rng.permutation(entries.max() + 1).astype(np.uint64)
    shard = FacetShard(
        {k: v for name in ("labels", "sort_keys") for k, v in Strings.pack(name, map(str, keys))},
        keys,
        keys,
        entries,
        np.ones(DOCS, np.int32),
    )
    column = FacetColumn(dict(facet_arrays("f", [shard])), "f")
    docs = np.flatnonzero(rng.random(DOCS) < share)

    truth = Counter(keys[entries[docs]].tolist())
    rarest = keys[entries[docs].max()]
    values, counts = column.count_most_common(docs, 10, also=np.array([rarest]))
    found = dict(zip(column.keys[values].tolist(), counts.tolist(), strict=True))
    assert found.items() <= truth.items()
    assert sorted(found.values())[-10:] == sorted(truth.values())[-10:]
    assert rarest in found
