"""Hangs each itemset's cluster under one of its subsets, and prunes children too like a parent."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from catalog.plugin import Floats, Ints, Matrix, indicator
from catalog_plugins.itemset.mining import Frequent, Itemset
from catalog_plugins.itemset.scoring import Scorer, mutual


@dataclass(eq=False)
class Node:
    label: Itemset
    rows: Ints
    """Its own documents and those of its descendants."""
    children: list["Node"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Totals:
    """Groups of documents, each summed as if it were one."""

    weights: Floats
    """Groups × items."""
    holders: Floats
    """Groups × items."""
    sizes: Floats

    @staticmethod
    def of(groups: Matrix, scorer: Scorer) -> "Totals":
        """`groups` is groups × documents."""
        weights, holders = groups @ scorer.weights, groups @ scorer.holds
        return Totals(weights.toarray(), holders.toarray(), groups.sum(axis=1))

    def add(self, into: int, other: int) -> None:
        for array in (self.weights, self.holders, self.sizes):
            array[into] += array[other]

    def shares(self, groups: Ints | int) -> Floats:
        """Weights that sum to 1, so that a score becomes a similarity from -1 to 1."""
        weights = self.weights[groups]
        return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

    def values(self, groups: Ints | int, scorer: Scorer) -> Floats:
        return scorer.values(self.holders[groups], self.sizes[groups])


def build_forest(frequent: Frequent, scorer: Scorer, absorb: float) -> list[Node]:
    """The clusters of single items, with their subtrees. No document is in two."""
    itemsets = frequent.itemsets
    own = indicator(scorer.best_clusters(frequent.holders), len(itemsets))
    position = {itemset: at for at, itemset in enumerate(itemsets)}
    nodes = [
        Node(itemset, rows)
        for itemset, rows in zip(itemsets, np.split(own.indices, own.indptr[1:-1]), strict=True)
    ]
    # A cluster's supports count in every document whose label includes its own.
    with_descendants = Totals.of(Matrix(_subsets(itemsets, position) @ own), scorer)
    values = scorer.values(with_descendants.holders, with_descendants.sizes)
    subtrees = Totals.of(own, scorer)

    for at, node in reversed(list(enumerate(nodes))):
        if len(node.label) == 1 or not len(node.rows):
            continue
        shorter = [position[s] for s in combinations(node.label, len(node.label) - 1)]
        fits = values[shorter] @ subtrees.shares(at)
        parent = shorter[fits.argmax()]
        similarity = mutual(fits.max(), values[at] @ with_descendants.shares(parent))
        subtrees.add(parent, at)
        nodes[parent].rows = np.concatenate([nodes[parent].rows, node.rows])
        nodes[parent].children += node.children if similarity > absorb else [node]
    return [node for node in nodes if len(node.label) == 1 and len(node.rows)]


def _subsets(itemsets: list[Itemset], position: dict[Itemset, int]) -> Matrix:
    """Itemsets × itemsets: 1 where the row's is part or all of the column's."""
    pairs = [
        (position[subset], at)
        for at, itemset in enumerate(itemsets)
        for length in range(1, len(itemset) + 1)
        for subset in combinations(itemset, length)
    ]
    rows, columns = np.array(pairs, np.int32).T
    return Matrix((np.ones(len(pairs), np.float32), (rows, columns)))
