"""Merges sibling clusters, the most alike first, until few enough are left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catalog.plugin import Floats, Matrix, dense
from catalog_plugins.itemset.hierarchy import Node, Totals
from catalog_plugins.itemset.scoring import Scorer, mutual


@dataclass(frozen=True, eq=False)
class Merger:
    scorer: Scorer
    vectors: Matrix
    """Documents × all terms."""
    by_score: bool

    def group(self, siblings: Sequence[Node], most: int) -> list[list[Node]]:
        if len(siblings) <= most:
            return [[node] for node in siblings]
        members = _membership(siblings, self.vectors.shape[0])
        if self.by_score:
            return agglomerate(siblings, ScoreLikeness(members, self.scorer), most)
        return agglomerate(siblings, CohesionLikeness(members, self.vectors), most)


class Likeness(Protocol):
    def to_all(self, group: int) -> Floats:
        """How fit the group is to be merged with each group."""

    def merge(self, into: int, other: int) -> None: ...


class ScoreLikeness:
    """The paper's: each group's score against the other, on frequent terms alone."""

    def __init__(self, groups: Matrix, scorer: Scorer) -> None:
        self.totals, self.scorer = Totals.of(groups, scorer), scorer
        everyone = np.arange(groups.shape[0])
        self.values = self.totals.values(everyone, scorer)
        self.shares = self.totals.shares(everyone)

    def to_all(self, group: int) -> Floats:
        return mutual(self.values @ self.shares[group], self.shares @ self.values[group])

    def merge(self, into: int, other: int) -> None:
        self.totals.add(into, other)
        self.values[into] = self.totals.values(into, self.scorer)
        self.shares[into] = self.totals.shares(into)


class CohesionLikeness:
    """The change in total cosine to the centroids, on all terms: |a + b| - |a| - |b|."""

    def __init__(self, groups: Matrix, vectors: Matrix) -> None:
        sums = Matrix(groups @ vectors)
        self.products = dense(Matrix(sums @ sums.T)).astype(np.float64)

    def to_all(self, group: int) -> Floats:
        squares = self.products.diagonal()
        joined = np.sqrt(squares + squares[group] + 2 * self.products[group])
        return np.asarray(joined - np.sqrt(squares) - np.sqrt(squares[group]))

    def merge(self, into: int, other: int) -> None:
        self.products[into] += self.products[other]
        self.products[:, into] += self.products[:, other]


def _membership(nodes: Sequence[Node], documents: int) -> Matrix:
    """Nodes × documents."""
    rows = np.concatenate([node.rows for node in nodes], dtype=np.int32)
    starts = np.cumsum([0, *(len(node.rows) for node in nodes)], dtype=np.int32)
    return Matrix((np.ones(len(rows), np.float32), rows, starts), shape=(len(nodes), documents))


def agglomerate(nodes: Sequence[Node], likeness: Likeness, count: int) -> list[list[Node]]:
    """The nodes in `count` groups. The table is square in the nodes, which mining bounds."""
    groups = [[node] for node in nodes]
    table = np.array([likeness.to_all(group) for group in range(len(groups))])
    np.fill_diagonal(table, -np.inf)
    is_gone = np.zeros(len(groups), bool)
    for _ in range(len(groups) - count):
        into, other = divmod(int(table.argmax()), len(groups))
        likeness.merge(into, other)
        groups[into] += groups[other]
        is_gone[other] = True
        table[into] = table[:, into] = np.where(is_gone, -np.inf, likeness.to_all(into))
        table[other] = table[:, other] = table[into, into] = -np.inf
    return [groups[at] for at in np.flatnonzero(~is_gone)]
