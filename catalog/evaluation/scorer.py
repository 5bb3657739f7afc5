"""Scores a topic tree: similarity within topics, label coverage, and agreement with classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.evaluation import measures
from catalog.evaluation.classes import Classes
from catalog.evaluation.coverage import count_covered
from catalog.evaluation.results import Agreement, Evaluation, LabelCoverage
from catalog.index.index import Index
from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Ints
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import Tree


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores every tree by the same vectors and classes, so that their scores can be compared.

    Both have a row for each live record, in the order of the record numbers.
    """

    vectors: Matrix
    classes: Classes | None

    def score(self, tree: Tree, index: Index) -> Evaluation:
        """`index` must be the one that the tree's docs refer to."""
        docs = index.live[np.argsort(index.numbers[index.live])]
        # In pre-order, a leaf's top topic is the last one that does not come after it.
        top_positions = np.array(tree.children(ROOT, hidden=True))
        clusters = top_positions.searchsorted(tree.primary_leaves[docs], "right")
        names = {
            position: _topic_name(tree, index, position)
            for position in range(len(tree))
            if tree.sizes[position] and tree.kind(position) == "topic"
        }
        top_names = [names[position] for position in top_positions.tolist() if position in names]
        unsorted = [position for position in top_positions if tree.kind(position) == "unsorted"]
        return Evaluation(
            records=len(docs),
            unsorted=sum(int(tree.sizes[position]) for position in unsorted),
            topics=len(names),
            top_topics=top_names,
            overall_similarity=measures.overall_similarity(self.vectors, clusters),
            top_name_coverage=_mean_coverage(top_names),
            name_coverage=_mean_coverage(list(names.values())),
            against=_agreement(self.classes, clusters, tree, docs) if self.classes else None,
        )


def _topic_name(tree: Tree, index: Index, position: int) -> LabelCoverage:
    label, docs = tree.labels[position], tree.docs(position)
    return LabelCoverage(label, len(docs), count_covered(index, label, docs) / len(docs))


def _mean_coverage(names: Sequence[LabelCoverage]) -> float:
    """Weighted by size, so that many tiny, easily named topics cannot carry it."""
    size = sum(name.size for name in names)
    return sum(name.size * name.coverage for name in names) / size if size else 0.0


def _agreement(classes: Classes, clusters: Ints, tree: Tree, docs: Ints) -> Agreement:
    """`clusters` and `docs` give each row's top topic and doc."""
    rows = np.flatnonzero(classes.codes >= 0)
    codes, clusters = classes.codes[rows], clusters[rows]
    row_of_doc = np.full(len(tree.primary_leaves), -1)
    row_of_doc[docs[rows]] = np.arange(len(rows))
    nodes = (row_of_doc[tree.docs(position)] for position in range(ROOT + 1, len(tree)))
    return Agreement(
        column=classes.column,
        records=len(rows),
        classes=int(codes.max()) + 1,
        nmi=measures.nmi(codes, clusters),
        adjusted_rand=measures.adjusted_rand(codes, clusters),
        purity=measures.purity(codes, clusters),
        entropy=measures.entropy(codes, clusters),
        f_measure=measures.f_measure(codes, (node_rows[node_rows >= 0] for node_rows in nodes)),
    )
