"""Checks what an algorithm returned, before anything is built on it."""

from collections.abc import Sequence

import numpy as np

from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Corpus
from catalog.support.arrays import Ints, distinct


class InvalidClustersError(ValueError):
    """The answer breaks the contract of `split`."""


def check_clusters(answer: object, corpus: Corpus, k: int) -> None:
    """Walks the clusters without recursion, since a dendrogram may be very deep."""
    top = _clusters(answer)
    if len(top) > k:
        raise InvalidClustersError(f"it returned {len(top)} clusters when k was {k}")
    waiting: list[tuple[Cluster, Ints | None]] = [(cluster, None) for cluster in top]
    parents = set()
    while waiting:
        cluster, of_parent = waiting.pop()
        members = _numbers(cluster.members, len(corpus), "member", "row")
        if len(distinct(members)) < len(members):
            raise InvalidClustersError("a cluster holds a row twice")
        if of_parent is not None and not np.isin(members, of_parent).all():
            raise InvalidClustersError("a child cluster holds a row that its parent does not")
        if cluster.scores is not None:
            scores = np.asarray(cluster.scores)
            are_finite = scores.dtype.kind in "iuf" and np.isfinite(scores).all()
            if scores.shape != members.shape or not are_finite:
                raise InvalidClustersError(
                    "a cluster does not have one finite score for each member"
                )
        if np.shape(cluster.terms) != (0,):
            _numbers(cluster.terms, len(corpus.columns), "term", "column")
        if children := _clusters(cluster.children):
            if id(cluster) in parents:
                raise InvalidClustersError("a cluster with children stands in the tree twice")
            parents.add(id(cluster))
            waiting += [(child, members) for child in children]


def _clusters(given: object) -> Sequence[Cluster]:
    if not isinstance(given, list | tuple) or not all(isinstance(c, Cluster) for c in given):
        raise InvalidClustersError(f"expected a list of Cluster objects, not {given!r:.60}")
    return given


def _numbers(given: object, limit: int, noun: str, kind: str) -> Ints:
    numbers = np.asarray(given)
    if numbers.ndim != 1 or (len(numbers) and numbers.dtype.kind not in "iu"):
        raise InvalidClustersError(f"a cluster's {noun}s are not a list of {kind} numbers")
    if len(numbers) and not (numbers.min() >= 0 and numbers.max() < limit):
        raise InvalidClustersError(f"a {noun} is outside the corpus's {limit} {kind}s")
    return numbers
