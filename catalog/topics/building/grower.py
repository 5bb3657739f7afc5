"""Grows a tree by asking the algorithm again about every group too large for a leaf."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from catalog.numerics.vectors import document_frequencies
from catalog.parallel import in_order
from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Collection, Corpus
from catalog.support.arrays import Ints
from catalog.support.progress import Progress
from catalog.topics.building import cluster_count, conversion
from catalog.topics.building.conversion import Answer
from catalog.topics.building.nodes import Node
from catalog.topics.building.sibling_order import arrange

Split = Callable[[Corpus, int, np.random.Generator], list[Cluster]]
Path = tuple[int, ...]
"""Which child to take at each level, from the root."""

_MOST_UNSORTED = 0.05


@dataclass(frozen=True)
class Grower:
    whole: Corpus
    split: Split
    depth: int
    seed: int
    progress: Progress

    def grow(self, top_topics: int | None) -> Node:
        """The root. Its last child is always "Unsorted", though that may be empty."""
        size, collection = len(self.whole), self.whole.collection
        rules = _Rules(self.split, self.depth, self.seed, cluster_count.leaf_limit(size))
        choice = (
            cluster_count.Choice(top_topics, top_topics)
            if top_topics
            else cluster_count.top_choice(size)
        )
        root = Node(self.whole.rows, "root")
        with _one_thread():
            branches, loose = conversion.adopt(root, rules.ask(self.whole, choice, ()), smallest=1)
            if not top_topics and len(plain := _plainest(self.whole, loose)):
                branches.append((Node(plain), None))
                loose = np.setdiff1d(loose, plain)
            root.children = [node for node, _ in branches]
            fresh = []
            for number, (node, nested) in enumerate(branches):
                if nested:
                    rules.divide(node, nested, collection, (number,))
                elif rules.may_divide(node, (number,)):
                    fresh.append((node, (number,)))
            self.whole.forget()
            self._grow_apart(rules, sorted(fresh, key=lambda branch: -len(branch[0].rows)))
            arrange(root, self.whole.tfidf)
        root.children.append(Node(loose, "unsorted"))
        return root

    def _grow_apart(self, rules: "_Rules", branches: list[tuple[Node, Path]]) -> None:
        """Each of these subtrees needs nothing but its own rows, so they grow side by side."""
        collection, done = self.whole.collection, 0
        total = sum(len(node.rows) for node, _ in branches)
        jobs = (_Job.of(rules, collection, node, path) for node, path in branches)
        grown = in_order(_Job.run, jobs, total)
        for (node, path), children in zip(branches, grown, strict=True):
            node.children = children or []
            if children is None:
                rules.divide(node, None, collection, path)
            done += len(node.rows)
            self.progress("Finding topics", done / total)


def _plainest(whole: Corpus, loose: Ints) -> Ints:
    """The loose rows whose only shared terms are those that nearly all rows hold, if they are many.

    No algorithm sees these terms. Yet 150 volumes of one journal among 180 records are a topic.
    """
    unseen = np.setdiff1d(loose, whole.rows[whole.filled])
    if len(unseen) < (enough := max(cluster_count.SMALLEST_SUBTOPIC, _MOST_UNSORTED * len(whole))):
        return unseen[:0]
    counts = whole.collection.counts
    is_common = document_frequencies(counts) > whole.collection.preparation.max_share * len(whole)
    plain: Ints = unseen[counts[unseen] @ is_common > 0]
    return plain if len(plain) >= enough else plain[:0]


@dataclass(frozen=True)
class _Rules:
    split: Split
    depth: int
    seed: int
    leaf_limit: int

    def ask(self, corpus: Corpus, choice: cluster_count.Choice, path: Path) -> Answer:
        # Each node has its own stream of chance, so that no subtree depends on another.
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=path))
        k = min(cluster_count.best_count(corpus, choice, rng), len(corpus))
        return conversion.opened(Answer(self.split(corpus, k, rng), corpus), k)

    def may_divide(self, node: Node, path: Path) -> bool:
        return len(path) < self.depth and len(node.rows) > self.leaf_limit

    def divide(self, node: Node, nested: Answer | None, collection: Collection, path: Path) -> None:
        """Use the algorithm's own nesting if it is fit to browse, or else ask it again."""
        is_large = self.may_divide(node, path)
        choice = cluster_count.subtopic_choice(len(node.rows), self.leaf_limit)
        branches = []
        has_room = len(path) < self.depth
        if nested and has_room and (is_large or not conversion.is_dendrogram(nested.clusters)):
            opened = conversion.opened(nested, (choice.fewest + choice.most) // 2)
            branches = conversion.subtopics(node, opened)
        if is_large and not conversion.is_browsable(node, branches):
            corpus = Corpus(collection, node.rows)
            branches = conversion.subtopics(node, self.ask(corpus, choice, path))
            branches = conversion.without_strays(branches, corpus)
            del corpus
        node.children = [child for child, _ in branches]
        for number, (child, below) in enumerate(branches):
            self.divide(child, below, collection, (*path, number))


@dataclass(frozen=True)
class _Job:
    """A subtree to be grown from a collection of its own, which is small enough to send."""

    rules: _Rules
    collection: Collection
    rows: Ints
    columns: Ints
    path: Path

    @staticmethod
    def of(rules: _Rules, whole: Collection, node: Node, path: Path) -> "_Job":
        counts = whole.counts[node.rows]
        columns = document_frequencies(counts).nonzero()[0]
        terms = [whole.terms[column] for column in columns.tolist()]
        texts = _TextsAtHome(lambda rows: whole.texts(node.rows[rows]))
        part = replace(whole, counts=counts[:, columns], terms=terms, texts=texts)
        return _Job(rules, part, node.rows, columns, path)

    def run(self) -> list[Node] | None:
        """The children, in the numbers of the whole. None if it must be grown beside the store."""
        top = Node(np.arange(len(self.rows)))
        try:
            with _one_thread():
                self.rules.divide(top, None, self.collection, self.path)
        except _AwayFromHome:
            return None
        for node in top.walk():
            node.rows, node.guests = self.rows[node.rows], self.rows[node.guests]
            node.terms = self.columns[node.terms]
        return top.children


class _AwayFromHome(BaseException):
    """Not an `Exception`, so that it passes through the algorithm and is not blamed on it."""


@dataclass(frozen=True)
class _TextsAtHome:
    """Texts come from the store, which a worker cannot reach."""

    read: Callable[[Ints], Iterable[str]] | None

    def __call__(self, rows: Ints) -> Iterable[str]:
        if self.read is None:
            raise _AwayFromHome
        return self.read(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return _TextsAtHome, (None,)


def _one_thread() -> Any:
    """The matrices are too small for BLAS threads to help. On a busy machine they cost ten
    times the time, and their number would change the rounding, and so the tree."""
    return threadpool_limits(1, "blas")
