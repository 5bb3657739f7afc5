"""Validates the clusters that an algorithm returned, before a tree is built on them."""

from collections.abc import Sequence

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, distinct


class InvalidClustersError(ValueError):
    """An algorithm's result breaks the contract of `Algorithm.split`."""


def check_clusters(result: object, corpus: Corpus, k: int) -> None:
    """Raise `InvalidClustersError` at the first fault. No recursion: a dendrogram may be deep."""
    top = _cluster_list(result)
    if len(top) > k:
        raise InvalidClustersError(f"it returned {len(top)} clusters when k was {k}")
    stack: list[tuple[Cluster, Ints | None]] = [(cluster, None) for cluster in top]
    parents = set()
    while stack:
        cluster, parent_members = stack.pop()
        members = _index_array(cluster.members, len(corpus), "member", "row")
        if len(distinct(members)) < len(members):
            raise InvalidClustersError("a cluster holds a row twice")
        if parent_members is not None and not np.isin(members, parent_members).all():
            raise InvalidClustersError("a child cluster holds a row that its parent does not")
        if cluster.scores is not None:
            scores = np.asarray(cluster.scores)
            are_finite = scores.dtype.kind in "iuf" and np.isfinite(scores).all()
            if scores.shape != members.shape or not are_finite:
                raise InvalidClustersError(
                    "a cluster does not have one finite score for each member"
                )
        if np.shape(cluster.terms) != (0,):
            _index_array(cluster.terms, len(corpus.columns), "term", "column")
        if children := _cluster_list(cluster.children):
            if id(cluster) in parents:
                raise InvalidClustersError("a cluster with children stands in the tree twice")
            parents.add(id(cluster))
            stack += [(child, members) for child in children]


def _cluster_list(given: object) -> Sequence[Cluster]:
    if not isinstance(given, list | tuple) or not all(isinstance(c, Cluster) for c in given):
        raise InvalidClustersError(f"expected a list of Cluster objects, not {given!r:.60}")
    return given


def _index_array(given: object, limit: int, noun: str, kind: str) -> Ints:
    numbers = np.asarray(given)
    if numbers.ndim != 1 or (len(numbers) and numbers.dtype.kind not in "iu"):
        raise InvalidClustersError(f"a cluster's {noun}s are not a list of {kind} numbers")
    if len(numbers) and not (numbers.min() >= 0 and numbers.max() < limit):
        raise InvalidClustersError(f"a {noun} is outside the corpus's {limit} {kind}s")
    return numbers
