"""Turns an algorithm's clusters, which may overlap, nest or leave rows out, into nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, locate
from catalog.topics.building import cluster_count
from catalog.topics.building.nodes import Node
from catalog.topics.building.sibling_order import nearest, sums_of

_STRAYS = 5
_WIDEST_KEPT = 25
_LARGEST_SHARE_KEPT = 0.95
_TERMS_IN_A_NAME = 4


@dataclass(frozen=True)
class Answer:
    """Some of the clusters that the algorithm made of a corpus."""

    clusters: Sequence[Cluster]
    corpus: Corpus


Branch = tuple[Node, Answer | None]
"""A new node, and the algorithm's own clusters below it."""


def is_browsable(node: Node, branches: list[Branch]) -> bool:
    """Not an endless list, and not a chain that sheds a few rows at each step."""
    sizes = [len(child.rows) for child, _ in branches]
    return 0 < len(sizes) <= _WIDEST_KEPT and max(sizes) <= _LARGEST_SHARE_KEPT * len(node.rows)


def subtopics(node: Node, answer: Answer) -> list[Branch]:
    """The node's children, with a "General" one for the rest. None, rather than an only child."""
    branches, loose = adopt(node, answer, cluster_count.SMALLEST_SUBTOPIC)
    if branches and len(loose):
        branches.append((Node(loose, "general"), None))
    return branches if len(branches) > 1 else []


def without_strays(branches: list[Branch], corpus: Corpus) -> list[Branch]:
    """A few stray rows are not worth a "General" leaf, so they join their nearest kin."""
    if not branches or branches[-1][0].kind != "general" or len(branches[-1][0].rows) >= _STRAYS:
        return branches
    *nodes, strays = (node for node, _ in branches)
    sums = sums_of([corpus.rows.searchsorted(node.rows) for node in nodes], corpus.tfidf)
    homes = nearest(corpus.tfidf[corpus.rows.searchsorted(strays.rows)], sums)
    for number, node in enumerate(nodes):
        node.rows = np.union1d(node.rows, strays.rows[homes == number])
        node.guests = np.setdiff1d(node.guests, node.rows)
    return branches[:-1] if len(nodes) > 1 else []


def adopt(parent: Node, answer: Answer, smallest: int) -> tuple[list[Branch], Ints]:
    """A node for each cluster that is home to enough of the parent's rows, and the rows left."""
    corpus = answer.corpus
    best = np.full(len(parent.rows), -np.inf)
    homes = np.full(len(parent.rows), -1)
    held = []
    for number, cluster in enumerate(answer.clusters):
        inside, places = locate(parent.rows, corpus.rows[np.asarray(cluster.members, np.intp)])
        scores = np.asarray(cluster.scores)[inside] if cluster.scores is not None else None
        if scores is None:
            scores = np.full(len(places), np.finfo(float).min)
        wins = scores > best[places]
        best[places[wins]], homes[places[wins]] = scores[wins], number
        held.append(np.sort(places))

    sizes = np.bincount(homes[homes >= 0], minlength=len(held))
    kept = np.flatnonzero(sizes >= smallest)
    # A row whose home was too small to keep settles in the first other cluster that holds it.
    homes[~np.isin(homes, kept)] = -1
    branches: list[Branch] = []
    for number in kept.tolist():
        cluster, places = answer.clusters[number], held[number]
        homes[places[homes[places] < 0]] = number
        at_home = homes[places] == number
        terms = corpus.columns[np.asarray(cluster.terms, np.intp)[:_TERMS_IN_A_NAME]]
        node = Node(parent.rows[places[at_home]], "topic", parent.rows[places[~at_home]], terms)
        branches.append((node, Answer(cluster.children, corpus) if cluster.children else None))
    return branches, parent.rows[homes < 0]


def opened(answer: Answer, k: int) -> Answer:
    """A binary tree is tedious to browse, so its largest forks are opened until there are k."""
    clusters = list(answer.clusters)
    while len(clusters) == 1 and _is_covered(clusters[0]) and len(clusters[0].children) <= k:
        clusters = list(clusters[0].children)
    if len(clusters) == 2:
        while len(clusters) < k and (forks := [c for c in clusters if _is_fork(c)]):
            largest = max(forks, key=lambda cluster: len(cluster.members))
            place = clusters.index(largest)
            clusters[place : place + 1] = largest.children
    return Answer(clusters, answer.corpus)


def _is_covered(cluster: Cluster) -> bool:
    """Whether the children hold so many rows that nothing is lost by putting them in its place."""
    held = sum(len(child.members) for child in cluster.children)
    return bool(cluster.children) and held >= len(cluster.members)


def _is_fork(cluster: Cluster) -> bool:
    return len(cluster.children) == 2 and _is_covered(cluster) and not len(cluster.terms)


def is_dendrogram(clusters: Sequence[Cluster]) -> bool:
    return len(clusters) == 2 and any(map(_is_fork, clusters))
