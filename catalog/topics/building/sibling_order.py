"""Orders each topic's subtopics so that similar ones are next to each other."""

import numpy as np

from catalog.numerics.vectors import Matrix, unit_rows
from catalog.topics.building.centroids import nearest_groups, sparse_group_sums
from catalog.topics.building.nodes import Node


def order_siblings(root: Node, tfidf: Matrix) -> None:
    """Order the children at every level, and pass each secondary row down to the nearest child."""
    level = [root]
    while parents := [node for node in level if node.children]:
        level = [child for parent in parents for child in parent.children]
        sums, first = sparse_group_sums([node.rows for node in level], tfidf), 0
        for parent in parents:
            end = first + len(parent.children)
            _order_children(parent, sums[first:end], tfidf)
            first = end


def _order_children(node: Node, sums: Matrix, tfidf: Matrix) -> None:
    if len(node.secondary_rows):
        nearest = nearest_groups(tfidf[node.secondary_rows], sums)
        for number, child in enumerate(node.children):
            passed_down = node.secondary_rows[nearest == number]
            child.secondary_rows = np.union1d(child.secondary_rows, passed_down)
    # A "General" leaf stays last.
    count = sum(child.kind == "topic" for child in node.children)
    node.children[:count] = [node.children[number] for number in _optimal_order(sums[:count])]


def _optimal_order(sums: Matrix) -> list[int]:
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
