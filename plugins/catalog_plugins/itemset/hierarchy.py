"""Builds FIHC's tree: each itemset's cluster goes under a subset's, which may absorb it."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from catalog.plugin import Floats, Ints, Matrix, indicator
from catalog_plugins.itemset.mining import FrequentItemsets, Items
from catalog_plugins.itemset.scoring import Scorer, mutual_similarity


@dataclass(eq=False)
class Node:
    label: Items
    rows: Ints
    """The cluster's documents, those of its descendants included."""
    children: list["Node"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class GroupTotals:
    """Sums over groups of documents, so that a group can be scored as one document."""

    weights: Floats
    """Groups × items: the item's total weight."""
    doc_freq: Floats
    """Groups × items: how many of the group's documents contain the item."""
    sizes: Floats

    @staticmethod
    def of(groups: Matrix, scorer: Scorer) -> "GroupTotals":
        """`groups` is groups × documents."""
        weights, doc_freq = groups @ scorer.weights, groups @ scorer.incidence
        return GroupTotals(weights.toarray(), doc_freq.toarray(), groups.sum(axis=1))

    def add(self, into: int, other: int) -> None:
        for array in (self.weights, self.doc_freq, self.sizes):
            array[into] += array[other]

    def shares(self, groups: Ints | int) -> Floats:
        """The groups' weights scaled to sum to 1, which makes a score a similarity from -1 to 1."""
        weights = self.weights[groups]
        return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

    def values(self, groups: Ints | int, scorer: Scorer) -> Floats:
        return scorer.values(self.doc_freq[groups], self.sizes[groups])


def build_forest(frequent: FrequentItemsets, scorer: Scorer, absorb: float) -> list[Node]:
    """The clusters of single items, with their subtrees. No document is in two."""
    itemsets = frequent.itemsets
    assigned = indicator(scorer.best_clusters(frequent.postings), len(itemsets))
    number_of = {itemset: number for number, itemset in enumerate(itemsets)}
    nodes = [
        Node(itemset, rows)
        for itemset, rows in zip(
            itemsets, np.split(assigned.indices, assigned.indptr[1:-1]), strict=True
        )
    ]
    # A cluster's supports are counted over every document whose label includes its own.
    with_descendants = GroupTotals.of(Matrix(_subsets(itemsets, number_of) @ assigned), scorer)
    values = scorer.values(with_descendants.doc_freq, with_descendants.sizes)
    subtrees = GroupTotals.of(assigned, scorer)

    for number, node in reversed(list(enumerate(nodes))):
        if len(node.label) == 1 or not len(node.rows):
            continue
        shorter = [number_of[s] for s in combinations(node.label, len(node.label) - 1)]
        parent_scores = values[shorter] @ subtrees.shares(number)
        parent = shorter[parent_scores.argmax()]
        similarity = mutual_similarity(
            parent_scores.max(), values[number] @ with_descendants.shares(parent)
        )
        subtrees.add(parent, number)
        nodes[parent].rows = np.concatenate([nodes[parent].rows, node.rows])
        nodes[parent].children += node.children if similarity > absorb else [node]
    return [node for node in nodes if len(node.label) == 1 and len(node.rows)]


def _subsets(itemsets: list[Items], number_of: dict[Items, int]) -> Matrix:
    """Itemsets × itemsets: 1 where the row's is part or all of the column's."""
    pairs = [
        (number_of[subset], number)
        for number, itemset in enumerate(itemsets)
        for length in range(1, len(itemset) + 1)
        for subset in combinations(itemset, length)
    ]
    rows, columns = np.array(pairs, np.int32).T
    return Matrix((np.ones(len(pairs), np.float32), (rows, columns)))
