"""Puts related topics next to each other."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from catalog.numerics.vectors import Matrix, unit_rows
from catalog.support.arrays import Ints, offsets
from catalog.topics.building.nodes import Node


def arrange(node: Node, tfidf: Matrix) -> None:
    """Order the children at every level, and pass each guest down to the child it is most like."""
    if not node.children:
        return
    sums = sums_of([child.rows for child in node.children], tfidf)
    if len(node.guests):
        seats = nearest(tfidf[node.guests], sums)
        for number, child in enumerate(node.children):
            child.guests = np.union1d(child.guests, node.guests[seats == number])
    named = sum(child.kind == "topic" for child in node.children)
    node.children[:named] = [node.children[number] for number in _shelf_order(sums[:named])]
    for child in node.children:
        arrange(child, tfidf)


def sums_of(groups: Sequence[Ints], vectors: Matrix) -> Matrix:
    """Groups × columns: the sum of each group's rows."""
    rows = np.concatenate(groups).astype(np.int32)
    arrays = np.ones(len(rows), np.float32), rows, offsets(np.array(list(map(len, groups))))
    sums: Matrix = sparse.csr_array(arrays, shape=(len(groups), vectors.shape[0])) @ vectors
    return sums


def nearest(vectors: Matrix, sums: Matrix) -> Ints:
    cosines: Matrix = vectors @ unit_rows(sums).T.tocsr()
    return np.asarray(cosines.toarray().argmax(axis=1))


def _shelf_order(sums: Matrix) -> list[int]:
    """An order for siblings, given their summed vectors, in which neighbours are most alike."""
    # It is slow to import, and most changes to a catalog build no tree.
    from scipy.cluster import hierarchy

    count = sums.shape[0]
    if count < 3:
        return list(range(count))
    units = unit_rows(sums)
    distances = (1 - (units @ units.T).toarray())[np.triu_indices(count, 1)].clip(0)
    order = hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
    return [int(sibling) for sibling in order]
