"""Tests that the intersection of sorted doc arrays agrees with NumPy's, sparse or dense."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from catalog.index.matches import intersect


@given(st.integers(0, 99), st.floats(0, 1), st.floats(0, 1))
def test_intersect_gives_the_positions_of_common_docs(seed, one_share, other_share):
    rng = np.random.default_rng(seed)
    one, other = (np.flatnonzero(rng.random(20_000) < share) for share in (one_share, other_share))
    _, *expected = np.intersect1d(one, other, return_indices=True)
    np.testing.assert_equal(list(intersect(one, other)), expected)
