"""Frequent itemset-based hierarchical clustering, FIHC (Fung, Wang and Ester, 2003).

An item is a frequent term. Items are numbered from the commonest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from catalog.plugin import Cluster, Corpus, Ints, heaviest_terms, parameter
from catalog_plugins.itemset.hierarchy import Node, build_forest
from catalog_plugins.itemset.merging import Merger
from catalog_plugins.itemset.mining import frequent_terms, mine
from catalog_plugins.itemset.scoring import Scorer
from catalog_plugins.itemset.settling import settle

_ITEMS_PER_CLUSTER = 25
_MOST_ITEMS = 1000
_SETS_PER_ITEM = 2
_MOST_CHILDREN = 12
_RECORDS_PER_CHILD = 20


@dataclass(frozen=True)
class Itemset:
    """Makes a topic of each set of words that many records share, and names it by those words."""

    terms: int = parameter(40, "The heaviest terms kept of each record. 0 keeps all.", low=0)
    support: float = parameter(
        0.0,
        "The share of all records that must hold a set. 0 chooses it from the data.",
        low=0,
        high=1,
    )
    cluster_support: float = parameter(
        0.25, "The share of a topic that must hold a term for it to count there.", low=0, high=1
    )
    longest: int = parameter(3, "The most terms in a set.", low=1, high=6)
    absorb: float = parameter(
        0.2, "A topic absorbs a subtopic that is more similar than this.", low=-1, high=1
    )
    merging: Literal["cohesion", "score"] = parameter(
        "cohesion", "Merge siblings by their cosines on all terms, or by the paper's score."
    )
    settle: int = parameter(
        3, "Rounds in which records choose again among the merged top topics.", low=0, high=100
    )
    paper: bool = parameter(False, "The published form: terms=0 merging=score settle=0.")

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        if self.paper:
            published = replace(self, paper=False, terms=0, merging="score", settle=0)
            return published.split(corpus, k, rng)
        weights = heaviest_terms(corpus.weights, self.terms) if self.terms else corpus.weights
        most = _MOST_ITEMS if self.support else min(_MOST_ITEMS, _ITEMS_PER_CLUSTER * k)
        columns, fewest = frequent_terms(weights, self.support, most)
        if not len(columns):
            return []
        scorer = Scorer(weights[:, columns], self.cluster_support)
        merger = Merger(scorer, corpus.weights, by_score=self.merging == "score")
        frequent = mine(scorer.holds, fewest, self.longest, _SETS_PER_ITEM * len(columns))

        forest = build_forest(frequent, scorer, self.absorb)
        groups = merger.group(forest, k)
        if self.settle and len(groups) < len(forest):
            group_of_item, within_groups = settle(groups, frequent, corpus.weights, self.settle)
            forest = build_forest(within_groups, scorer, self.absorb)
            groups = _regrouped(forest, group_of_item)
        tops = [_united(group, scorer, children=group) for group in groups]
        return [_cluster(top, merger, columns) for top in tops]


def _regrouped(forest: Sequence[Node], group_of_item: Ints) -> list[list[Node]]:
    """The trees of the forest, in the groups that their items had settled in."""
    groups: dict[int, list[Node]] = {}
    for node in forest:
        groups.setdefault(group_of_item[node.label[0]], []).append(node)
    return list(groups.values())


def _cluster(node: Node, merger: Merger, columns: Ints) -> Cluster:
    """With few enough children to browse.

    Children that had to be merged lose their own subtrees: the catalog splits them afresh.
    """
    most = min(_MOST_CHILDREN, len(node.rows) // _RECORDS_PER_CHILD)
    groups = merger.group(node.children, most) if most > 1 else []
    children = [_united(group, merger.scorer, children=[]) for group in groups]
    return Cluster(
        np.sort(node.rows),
        [_cluster(child, merger, columns) for child in children],
        terms=columns[list(node.label)],
    )


def _united(siblings: Sequence[Node], scorer: Scorer, children: list[Node]) -> Node:
    """Labelled with the siblings' heaviest item that is frequent in the whole, if one is."""
    if len(siblings) == 1:
        return siblings[0]
    rows = np.concatenate([node.rows for node in siblings])
    labels = [set(node.label) for node in siblings]
    items = np.array(sorted(set.union(*labels) - set.intersection(*labels)))
    weights, holders = (matrix[rows].sum(axis=0) for matrix in (scorer.weights, scorer.holds))
    frequent = items[holders[items] >= scorer.cluster_support * len(rows)]
    heaviest = frequent[np.argsort(-weights[frequent], kind="stable")[:1]]
    return Node(tuple(heaviest.tolist()), rows, children)
