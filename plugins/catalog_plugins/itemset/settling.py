"""A step that FIHC lacks: once the top clusters are merged, each document chooses again.

FIHC's score favours a document's rarest item, which is often beside its point. A merged
cluster is large enough to have a centroid worth comparing with.
"""

from collections.abc import Sequence

import numpy as np

from catalog.plugin import Ints, Matrix, group_sums, unit_rows, with_data
from catalog_plugins.itemset.hierarchy import Node
from catalog_plugins.itemset.mining import Frequent


def settle(
    groups: Sequence[Sequence[Node]], frequent: Frequent, vectors: Matrix, rounds: int
) -> tuple[Ints, Frequent]:
    """Move each document to the nearest of the groups that it holds an item of.

    Returns each item's group, and the itemsets with only the holders that are in their group.
    """
    group_of_item = np.full(frequent.item_count, -1)
    homes: Ints = np.full(vectors.shape[0], -1)
    for number, group in enumerate(groups):
        for node in group:
            group_of_item[node.label[0]] = homes[node.rows] = number

    group_of_set = np.array([_common_group(group_of_item, s) for s in frequent.itemsets])
    may_join = group_sums(frequent.holders, group_of_set, len(groups)).T > 0
    for _ in range(rounds):
        cosines = vectors @ unit_rows(group_sums(vectors, homes, len(groups))).T
        homes = np.where(may_join.any(axis=1), np.where(may_join, cosines, -1).argmax(axis=1), -1)

    holders = frequent.holders
    group_of_entry = np.repeat(group_of_set, np.diff(holders.indptr))
    is_at_home = (group_of_entry == homes[holders.indices]) & (group_of_entry >= 0)
    at_home = with_data(holders, holders.data * is_at_home).copy()
    at_home.eliminate_zeros()
    return group_of_item, Frequent(frequent.itemsets, at_home)


def _common_group(group_of_item: Ints, itemset: Sequence[int]) -> int:
    """-1 for a set whose items have gone separate ways."""
    first, *others = {int(group_of_item[item]) for item in itemset}
    return -1 if others else first
