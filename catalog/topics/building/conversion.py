"""Turns an algorithm's clusters, which may overlap, nest or leave rows out, into nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, locate
from catalog.topics.building import cluster_count
from catalog.topics.building.centroids import nearest_groups, sparse_group_sums
from catalog.topics.building.nodes import Node

_SMALLEST_GENERAL = 5
_MAX_CHILDREN = 25
_MAX_CHILD_SHARE = 0.95
_TERMS_IN_A_LABEL = 4


@dataclass(frozen=True)
class SplitResult:
    """Sibling clusters that the algorithm made, and the corpus whose rows they refer to."""

    clusters: Sequence[Cluster]
    corpus: Corpus


Branch = tuple[Node, SplitResult | None]
"""A new node, and the algorithm's own clusters below it."""


def is_browsable(node: Node, branches: list[Branch]) -> bool:
    """Whether the children are neither too many nor dominated by one with nearly all rows."""
    sizes = [len(child.rows) for child, _ in branches]
    return 0 < len(sizes) <= _MAX_CHILDREN and max(sizes) <= _MAX_CHILD_SHARE * len(node.rows)


def subtopics(node: Node, result: SplitResult) -> list[Branch]:
    """The node's children, with a "General" one for the rest. Empty if there would be only one."""
    branches, leftover = to_nodes(node, result, cluster_count.SMALLEST_SUBTOPIC)
    if branches and len(leftover):
        branches.append((Node(leftover, "general"), None))
    return branches if len(branches) > 1 else []


def absorb_outliers(branches: list[Branch], corpus: Corpus) -> list[Branch]:
    """Dissolve a "General" leaf of only a few rows, moving each row to its nearest sibling."""
    last = branches[-1][0] if branches else None
    if not last or last.kind != "general" or len(last.rows) >= _SMALLEST_GENERAL:
        return branches
    *nodes, outliers = (node for node, _ in branches)
    sums = sparse_group_sums([corpus.rows.searchsorted(node.rows) for node in nodes], corpus.tfidf)
    primary = nearest_groups(corpus.tfidf[corpus.rows.searchsorted(outliers.rows)], sums)
    for number, node in enumerate(nodes):
        node.rows = np.union1d(node.rows, outliers.rows[primary == number])
        node.secondary_rows = np.setdiff1d(node.secondary_rows, node.rows)
    return branches[:-1] if len(nodes) > 1 else []


def to_nodes(parent: Node, result: SplitResult, smallest: int) -> tuple[list[Branch], Ints]:
    """A node for each cluster with at least `smallest` primary rows, and the rows left over.

    A row's primary cluster is the one in which it scores highest, or else the first that holds it.
    """
    corpus = result.corpus
    best = np.full(len(parent.rows), -np.inf)
    primary = np.full(len(parent.rows), -1)
    held = []
    for number, cluster in enumerate(result.clusters):
        inside, indices = locate(parent.rows, corpus.rows[np.asarray(cluster.members, np.intp)])
        scores = np.asarray(cluster.scores)[inside] if cluster.scores is not None else None
        if scores is None:
            scores = np.full(len(indices), np.finfo(float).min)
        wins = scores > best[indices]
        best[indices[wins]], primary[indices[wins]] = scores[wins], number
        held.append(np.sort(indices))

    sizes = np.bincount(primary[primary >= 0], minlength=len(held))
    kept = np.flatnonzero(sizes >= smallest)
    # A row whose best cluster was too small to keep goes to the first other that holds it.
    primary[~np.isin(primary, kept)] = -1
    branches: list[Branch] = []
    for number in kept.tolist():
        cluster, indices = result.clusters[number], held[number]
        primary[indices[primary[indices] < 0]] = number
        is_primary = primary[indices] == number
        terms = corpus.columns[np.asarray(cluster.terms, np.intp)[:_TERMS_IN_A_LABEL]]
        node = Node(
            parent.rows[indices[is_primary]], "topic", parent.rows[indices[~is_primary]], terms
        )
        branches.append((node, SplitResult(cluster.children, corpus) if cluster.children else None))
    return branches, parent.rows[primary < 0]


def flattened(result: SplitResult, k: int) -> SplitResult:
    """Replace the largest forks of a binary tree by their children, until there are k clusters.

    A binary tree is tedious to browse.
    """
    clusters = list(result.clusters)
    while len(clusters) == 1 and _is_covered(clusters[0]) and len(clusters[0].children) <= k:
        clusters = list(clusters[0].children)
    if len(clusters) == 2:
        while len(clusters) < k and (forks := [c for c in clusters if _is_fork(c)]):
            largest = max(forks, key=lambda cluster: len(cluster.members))
            index = clusters.index(largest)
            clusters[index : index + 1] = largest.children
    return SplitResult(clusters, result.corpus)


def _is_covered(cluster: Cluster) -> bool:
    """Whether the children hold so many rows that nothing is lost by putting them in its place."""
    held = sum(len(child.members) for child in cluster.children)
    return bool(cluster.children) and held >= len(cluster.members)


def _is_fork(cluster: Cluster) -> bool:
    return len(cluster.children) == 2 and _is_covered(cluster) and not len(cluster.terms)


def is_dendrogram(clusters: Sequence[Cluster]) -> bool:
    return len(clusters) == 2 and any(map(_is_fork, clusters))
