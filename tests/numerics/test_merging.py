"""Tests the order in which clusters are merged."""

import numpy as np

from catalog.numerics.merging import merge_steps


def test_merging_joins_the_most_similar_first():
    sums = np.array([[1, 0, 0], [0, 1, 0], [0.9, 0, 0.1], [0, 0.6, 0.4]])
    steps = [groups.tolist() for groups in merge_steps(sums, np.ones(4))]
    assert steps == [[0, 1, 2, 3], [0, 1, 0, 2], [0, 1, 0, 1], [0, 0, 0, 0]]
