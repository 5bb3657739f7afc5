"""Makes `Cluster` objects from a membership mask, for algorithms whose clusters may overlap."""

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.support.arrays import Floats, Ints, Mask


def overlapping_clusters(rows: Ints, members: Mask, scores: Floats) -> list[Cluster]:
    """Turn a membership mask into the list that `Algorithm.split` returns.

    Args:
        rows: The corpus's row number for each row of the two tables, such as `corpus.filled`.
        members: Rows × clusters: whether the row is in the cluster.
        scores: Rows × clusters. Of a row's clusters, the one that scores highest is its primary.

    Returns:
        A cluster for each column that has members.
    """
    return [
        Cluster(rows[members[:, column]], scores=scores[members[:, column], column])
        for column in np.flatnonzero(members.any(axis=0))
    ]
