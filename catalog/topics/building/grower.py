"""Grows a tree by running the algorithm again on every group that is too large for a leaf."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from catalog.numerics.vectors import document_frequencies
from catalog.parallel import map_in_processes
from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Collection, Corpus
from catalog.support.arrays import Ints
from catalog.support.progress import Progress
from catalog.topics.building import cluster_count, conversion
from catalog.topics.building.conversion import SplitResult
from catalog.topics.building.nodes import Node
from catalog.topics.building.sibling_order import order_siblings

Split = Callable[[Corpus, int, np.random.Generator], list[Cluster]]
NodePath = tuple[int, ...]
"""Which child to take at each level, from the root."""

_MAX_UNSORTED_SHARE = 0.05


@dataclass(frozen=True)
class Grower:
    whole: Corpus
    split: Split
    depth: int
    seed: int
    progress: Progress

    def grow(self, top_topics: int | None) -> Node:
        """Returns the root. Its last child is always "Unsorted", though that may be empty."""
        size, collection = len(self.whole), self.whole.collection
        divider = _Divider(self.split, self.depth, self.seed, cluster_count.leaf_limit(size))
        allowed = (
            cluster_count.CountRange(top_topics, top_topics)
            if top_topics
            else cluster_count.top_range(size)
        )
        root = Node(self.whole.rows, "root")
        with _one_thread():
            branches, leftover = conversion.to_nodes(
                root, divider.cluster(self.whole, allowed, ()), smallest=1
            )
            if not top_topics and len(common_rows := _rows_of_common_terms(self.whole, leftover)):
                branches.append((Node(common_rows), None))
                leftover = np.setdiff1d(leftover, common_rows)
            root.children = [node for node, _ in branches]
            pending = []
            for number, (node, nested) in enumerate(branches):
                if nested:
                    divider.divide(node, nested, collection, (number,))
                elif divider.may_divide(node, (number,)):
                    pending.append((node, (number,)))
            self.whole.forget()
            self._grow_in_parallel(
                divider, sorted(pending, key=lambda branch: -len(branch[0].rows))
            )
            order_siblings(root, self.whole.tfidf)
        root.children.append(Node(leftover, "unsorted"))
        return root

    def _grow_in_parallel(self, divider: "_Divider", branches: list[tuple[Node, NodePath]]) -> None:
        """Grow these subtrees, each of which needs nothing but its own rows."""
        collection, done = self.whole.collection, 0
        total = sum(len(node.rows) for node, _ in branches)
        tasks = (_SubtreeTask.of(divider, collection, node, path) for node, path in branches)
        grown = map_in_processes(_SubtreeTask.run, tasks, total)
        for (node, path), children in zip(branches, grown, strict=True):
            node.children = children or []
            if children is None:
                divider.divide(node, None, collection, path)
            done += len(node.rows)
            self.progress("Finding topics", done / total)


def _rows_of_common_terms(whole: Corpus, leftover: Ints) -> Ints:
    """The leftover rows whose only shared terms are in nearly all rows, if they are many.

    No algorithm sees these terms. Yet 150 volumes of one journal among 180 records are a topic.
    """
    termless = np.setdiff1d(leftover, whole.rows[whole.filled])
    if len(termless) < (
        enough := max(cluster_count.SMALLEST_SUBTOPIC, _MAX_UNSORTED_SHARE * len(whole))
    ):
        return termless[:0]
    counts = whole.collection.counts
    is_common = document_frequencies(counts) > whole.collection.preparation.max_share * len(whole)
    common_rows: Ints = termless[counts[termless] @ is_common > 0]
    return common_rows if len(common_rows) >= enough else common_rows[:0]


@dataclass(frozen=True)
class _Divider:
    """Divides nodes recursively. It holds no corpus, so it can be sent to a worker."""

    split: Split
    depth: int
    seed: int
    leaf_limit: int

    def cluster(
        self, corpus: Corpus, allowed: cluster_count.CountRange, path: NodePath
    ) -> SplitResult:
        # Each node has its own random state, so that no subtree depends on another.
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=path))
        k = min(cluster_count.best_count(corpus, allowed, rng), len(corpus))
        return conversion.flattened(SplitResult(self.split(corpus, k, rng), corpus), k)

    def may_divide(self, node: Node, path: NodePath) -> bool:
        return len(path) < self.depth and len(node.rows) > self.leaf_limit

    def divide(
        self, node: Node, nested: SplitResult | None, collection: Collection, path: NodePath
    ) -> None:
        """Use the algorithm's own nesting if it is fit to browse, or else run it again."""
        is_large = self.may_divide(node, path)
        allowed = cluster_count.subtopic_range(len(node.rows), self.leaf_limit)
        branches = []
        has_room = len(path) < self.depth
        if nested and has_room and (is_large or not conversion.is_dendrogram(nested.clusters)):
            flattened = conversion.flattened(nested, (allowed.fewest + allowed.most) // 2)
            branches = conversion.subtopics(node, flattened)
        if is_large and not conversion.is_browsable(node, branches):
            corpus = Corpus(collection, node.rows)
            branches = conversion.subtopics(node, self.cluster(corpus, allowed, path))
            branches = conversion.absorb_outliers(branches, corpus)
            del corpus
        node.children = [child for child, _ in branches]
        for number, (child, below) in enumerate(branches):
            self.divide(child, below, collection, (*path, number))


@dataclass(frozen=True)
class _SubtreeTask:
    """A subtree to be grown from a collection of its own, which is small enough to send."""

    divider: _Divider
    collection: Collection
    rows: Ints
    columns: Ints
    path: NodePath

    @staticmethod
    def of(divider: _Divider, whole: Collection, node: Node, path: NodePath) -> "_SubtreeTask":
        counts = whole.counts[node.rows]
        columns = document_frequencies(counts).nonzero()[0]
        terms = [whole.terms[column] for column in columns.tolist()]
        texts = _LocalTexts(lambda rows: whole.texts(node.rows[rows]))
        part = replace(whole, counts=counts[:, columns], terms=terms, texts=texts)
        return _SubtreeTask(divider, part, node.rows, columns, path)

    def run(self) -> list[Node] | None:
        """The children, with the whole collection's rows and columns.

        None if the algorithm reads texts, so that the subtree must be grown in the main process.
        """
        top = Node(np.arange(len(self.rows)))
        try:
            with _one_thread():
                self.divider.divide(top, None, self.collection, self.path)
        except _StoreUnreachable:
            return None
        for node in top.walk():
            node.rows, node.secondary_rows = self.rows[node.rows], self.rows[node.secondary_rows]
            node.terms = self.columns[node.terms]
        return top.children


class _StoreUnreachable(BaseException):
    """Not an `Exception`, so that it passes through the algorithm and is not blamed on it."""


@dataclass(frozen=True)
class _LocalTexts:
    """Reads texts from the store in the main process, and raises once pickled for a worker."""

    read: Callable[[Ints], Iterable[str]] | None

    def __call__(self, rows: Ints) -> Iterable[str]:
        if self.read is None:
            raise _StoreUnreachable
        return self.read(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return _LocalTexts, (None,)


def _one_thread() -> Any:
    """Limit BLAS to one thread.

    The matrices are too small for more to help. On a busy machine they cost ten times the time,
    and their number would change the rounding, and so the tree.
    """
    return threadpool_limits(1, "blas")
