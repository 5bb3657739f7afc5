"""Merges FIHC's sibling clusters, the most similar first, until few enough are left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catalog.plugin import Floats, Matrix, dense
from catalog_plugins.itemset.hierarchy import GroupTotals, Node
from catalog_plugins.itemset.scoring import Scorer, mutual_similarity


@dataclass(frozen=True, eq=False)
class Merger:
    scorer: Scorer
    vectors: Matrix
    """Documents × all terms."""
    by_score: bool

    def group(self, siblings: Sequence[Node], limit: int) -> list[list[Node]]:
        if len(siblings) <= limit:
            return [[node] for node in siblings]
        members = _membership(siblings, self.vectors.shape[0])
        if self.by_score:
            return agglomerate(siblings, ScoreSimilarity(members, self.scorer), limit)
        return agglomerate(siblings, CohesionSimilarity(members, self.vectors), limit)


class Similarity(Protocol):
    def to_all(self, group: int) -> Floats:
        """The group's similarity to each group. The pair with the highest is merged first."""

    def merge(self, into: int, other: int) -> None: ...


class ScoreSimilarity:
    """The paper's similarity: each group's score against the other, on frequent terms alone."""

    def __init__(self, groups: Matrix, scorer: Scorer) -> None:
        self.totals, self.scorer = GroupTotals.of(groups, scorer), scorer
        all_groups = np.arange(groups.shape[0])
        self.values = self.totals.values(all_groups, scorer)
        self.shares = self.totals.shares(all_groups)

    def to_all(self, group: int) -> Floats:
        return mutual_similarity(self.values @ self.shares[group], self.shares @ self.values[group])

    def merge(self, into: int, other: int) -> None:
        self.totals.add(into, other)
        self.values[into] = self.totals.values(into, self.scorer)
        self.shares[into] = self.totals.shares(into)


class CohesionSimilarity:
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
    """Nodes × documents. Unlike `indicator`, it keeps each node's order of rows for its sums."""
    rows = np.concatenate([node.rows for node in nodes], dtype=np.int32)
    starts = np.cumsum([0, *(len(node.rows) for node in nodes)], dtype=np.int32)
    return Matrix((np.ones(len(rows), np.float32), rows, starts), shape=(len(nodes), documents))


def agglomerate(nodes: Sequence[Node], similarity: Similarity, count: int) -> list[list[Node]]:
    """Merge the nodes into `count` groups. It takes nodes² memory, but mining limits the nodes."""
    groups = [[node] for node in nodes]
    table = np.array([similarity.to_all(group) for group in range(len(groups))])
    np.fill_diagonal(table, -np.inf)
    is_merged = np.zeros(len(groups), bool)
    for _ in range(len(groups) - count):
        into, other = divmod(int(table.argmax()), len(groups))
        similarity.merge(into, other)
        groups[into] += groups[other]
        is_merged[other] = True
        table[into] = table[:, into] = np.where(is_merged, -np.inf, similarity.to_all(into))
        table[other] = table[:, other] = table[into, into] = -np.inf
    return [groups[group] for group in np.flatnonzero(~is_merged)]
