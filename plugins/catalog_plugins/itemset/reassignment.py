"""Reassigns documents among FIHC's merged top clusters by cosine, a step that the paper lacks.

FIHC's score favours a document's rarest item, which is often not its subject. A merged
cluster is large enough to have a centroid worth comparing with.
"""

from collections.abc import Sequence

import numpy as np

from catalog.plugin import Ints, Matrix, group_sums, unit_rows, with_data
from catalog_plugins.itemset.hierarchy import Node
from catalog_plugins.itemset.mining import FrequentItemsets


def reassign(
    groups: Sequence[Sequence[Node]], frequent: FrequentItemsets, vectors: Matrix, rounds: int
) -> tuple[Ints, FrequentItemsets]:
    """Move each document to the nearest of the groups that have one of its items.

    Returns each item's group, and the itemsets with their postings cut to their group's documents.
    """
    group_of_item = np.full(frequent.item_count, -1)
    group_of_doc: Ints = np.full(vectors.shape[0], -1)
    for number, group in enumerate(groups):
        for node in group:
            group_of_item[node.label[0]] = group_of_doc[node.rows] = number

    group_of_set = np.array([_common_group(group_of_item, s) for s in frequent.itemsets])
    may_join = group_sums(frequent.postings, group_of_set, len(groups)).T > 0
    for _ in range(rounds):
        cosines = vectors @ unit_rows(group_sums(vectors, group_of_doc, len(groups))).T
        group_of_doc = np.where(
            may_join.any(axis=1), np.where(may_join, cosines, -1).argmax(axis=1), -1
        )

    postings = frequent.postings
    group_of_entry = np.repeat(group_of_set, np.diff(postings.indptr))
    is_in_group = (group_of_entry == group_of_doc[postings.indices]) & (group_of_entry >= 0)
    within_groups = with_data(postings, postings.data * is_in_group).copy()
    within_groups.eliminate_zeros()
    return group_of_item, FrequentItemsets(frequent.itemsets, within_groups)


def _common_group(group_of_item: Ints, itemset: Sequence[int]) -> int:
    """The group of all the set's items, or -1 if they are in different groups."""
    first, *others = {int(group_of_item[item]) for item in itemset}
    return -1 if others else first
