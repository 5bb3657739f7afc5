"""Clusters from a table of memberships, for algorithms whose clusters may overlap."""

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.support.arrays import Floats, Ints, Mask


def overlapping_clusters(rows: Ints, members: Mask, scores: Floats) -> list[Cluster]:
    """A cluster for each column that has members. `members` and `scores` are rows × clusters."""
    return [
        Cluster(rows[members[:, column]], scores=scores[members[:, column], column])
        for column in np.flatnonzero(members.any(axis=0))
    ]
