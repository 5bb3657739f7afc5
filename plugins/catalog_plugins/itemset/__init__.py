"""The `itemset` algorithm: frequent itemset-based hierarchical clustering (FIHC).

See Fung, Wang and Ester (2003). An *item* is a frequent term, and items are numbered from the
commonest. A cluster's *label* is the itemset that all its documents contain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from catalog.plugin import Cluster, Corpus, Ints, heaviest_terms, parameter
from catalog_plugins.itemset.hierarchy import Node, build_forest
from catalog_plugins.itemset.merging import Merger
from catalog_plugins.itemset.mining import frequent_terms, mine
from catalog_plugins.itemset.reassignment import reassign
from catalog_plugins.itemset.scoring import Scorer

_ITEMS_PER_CLUSTER = 25
_MAX_ITEMS = 1000
_SETS_PER_ITEM = 2
_MAX_CHILDREN = 12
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
        limit = _MAX_ITEMS if self.support else min(_MAX_ITEMS, _ITEMS_PER_CLUSTER * k)
        columns, min_doc_freq = frequent_terms(weights, self.support, limit)
        if not len(columns):
            return []
        scorer = Scorer(weights[:, columns], self.cluster_support)
        merger = Merger(scorer, corpus.weights, by_score=self.merging == "score")
        frequent = mine(scorer.incidence, min_doc_freq, self.longest, _SETS_PER_ITEM * len(columns))

        forest = build_forest(frequent, scorer, self.absorb)
        groups = merger.group(forest, k)
        if self.settle and len(groups) < len(forest):
            group_of_item, within_groups = reassign(groups, frequent, corpus.weights, self.settle)
            forest = build_forest(within_groups, scorer, self.absorb)
            groups = _regrouped(forest, group_of_item)
        tops = [_merged_node(group, scorer, children=group) for group in groups]
        return [_cluster(top, merger, columns) for top in tops]


def _regrouped(forest: Sequence[Node], group_of_item: Ints) -> list[list[Node]]:
    """The trees of the forest, grouped by the group of their root's item."""
    groups: dict[int, list[Node]] = {}
    for node in forest:
        groups.setdefault(group_of_item[node.label[0]], []).append(node)
    return list(groups.values())


def _cluster(node: Node, merger: Merger, columns: Ints) -> Cluster:
    """Convert a node to a `Cluster`, merging its children until they are few enough to browse.

    Children that had to be merged lose their own subtrees: the catalog splits them afresh.
    """
    limit = min(_MAX_CHILDREN, len(node.rows) // _RECORDS_PER_CHILD)
    groups = merger.group(node.children, limit) if limit > 1 else []
    children = [_merged_node(group, merger.scorer, children=[]) for group in groups]
    return Cluster(
        np.sort(node.rows),
        [_cluster(child, merger, columns) for child in children],
        terms=columns[list(node.label)],
    )


def _merged_node(siblings: Sequence[Node], scorer: Scorer, children: list[Node]) -> Node:
    """One node for the siblings, labelled with their heaviest item frequent in it, if any."""
    if len(siblings) == 1:
        return siblings[0]
    rows = np.concatenate([node.rows for node in siblings])
    labels = [set(node.label) for node in siblings]
    items = np.array(sorted(set.union(*labels) - set.intersection(*labels)))
    weights, doc_freq = (matrix[rows].sum(axis=0) for matrix in (scorer.weights, scorer.incidence))
    frequent = items[doc_freq[items] >= scorer.cluster_support * len(rows)]
    heaviest = frequent[np.argsort(-weights[frequent], kind="stable")[:1]]
    return Node(tuple(heaviest.tolist()), rows, children)
