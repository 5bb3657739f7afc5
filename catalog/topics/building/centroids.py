"""Sums the vectors of groups of rows, and finds the group that is nearest to a vector."""

from collections.abc import Sequence

import numpy as np

from catalog.numerics.vectors import Matrix, indicator, unit_rows
from catalog.support.arrays import Ints


def sparse_group_sums(groups: Sequence[Ints], vectors: Matrix) -> Matrix:
    """Groups × columns, sparse: the sum of each group's rows. No row may be in two groups."""
    group_of_row = np.full(vectors.shape[0], -1, np.int32)
    for group, rows in enumerate(groups):
        group_of_row[rows] = group
    sums: Matrix = indicator(group_of_row, len(groups)) @ vectors
    return sums


def nearest_groups(vectors: Matrix, sums: Matrix) -> Ints:
    """For each vector, the group whose sum has the greatest cosine to it."""
    cosines: Matrix = vectors @ unit_rows(sums).T.tocsr()
    return np.asarray(cosines.toarray().argmax(axis=1))
