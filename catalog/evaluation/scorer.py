"""Scores any tree of a catalog's records, always by the same vectors and classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from catalog.evaluation import measures
from catalog.evaluation.classes import Classes
from catalog.evaluation.coverage import covered
from catalog.evaluation.results import Agreement, Evaluation, TopicName
from catalog.index.index import Index
from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Ints
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import Tree


@dataclass(frozen=True, eq=False)
class Scorer:
    """A row is a live record, in the order of their numbers."""

    vectors: Matrix
    classes: Classes | None

    def score(self, tree: Tree, index: Index) -> Evaluation:
        """`index` is the one whose docs the tree holds."""
        docs = index.live[np.argsort(index.numbers[index.live])]
        # In pre-order, a leaf's top topic is the last one that does not come after it.
        tops = np.array(tree.children(ROOT, hidden=True))
        clusters = tops.searchsorted(tree.homes[docs], "right")
        names = {
            at: _name(tree, index, at)
            for at in range(len(tree))
            if tree.sizes[at] and tree.kind(at) == "topic"
        }
        top_names = [names[at] for at in tops.tolist() if at in names]
        return Evaluation(
            records=len(docs),
            unsorted=sum(int(tree.sizes[at]) for at in tops if tree.kind(at) == "unsorted"),
            topics=len(names),
            top_topics=top_names,
            overall_similarity=measures.overall_similarity(self.vectors, clusters),
            top_name_coverage=_mean_coverage(top_names),
            name_coverage=_mean_coverage(list(names.values())),
            against=_agreement(self.classes, clusters, tree, docs) if self.classes else None,
        )


def _name(tree: Tree, index: Index, position: int) -> TopicName:
    label, docs = tree.labels[position], tree.docs(position)
    return TopicName(label, len(docs), covered(index, label, docs) / len(docs))


def _mean_coverage(names: Sequence[TopicName]) -> float:
    """Weighted by size, so that many tiny, easily named topics cannot carry it."""
    size = sum(name.size for name in names)
    return sum(name.size * name.coverage for name in names) / size if size else 0.0


def _agreement(classes: Classes, clusters: Ints, tree: Tree, docs: Ints) -> Agreement:
    """`clusters` and `docs` give each row's top topic and doc."""
    rows = np.flatnonzero(classes.codes >= 0)
    codes, clusters = classes.codes[rows], clusters[rows]
    place_of_doc = np.full(len(tree.homes), -1)
    place_of_doc[docs[rows]] = np.arange(len(rows))
    nodes = (place_of_doc[tree.docs(at)] for at in range(ROOT + 1, len(tree)))
    return Agreement(
        column=classes.column,
        records=len(rows),
        classes=int(codes.max()) + 1,
        nmi=measures.nmi(codes, clusters),
        adjusted_rand=measures.adjusted_rand(codes, clusters),
        purity=measures.purity(codes, clusters),
        entropy=measures.entropy(codes, clusters),
        f_measure=measures.f_measure(codes, (places[places >= 0] for places in nodes)),
    )
