"""Makes a tree fit for browsing out of whatever groups an algorithm returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from catalog.arrays import Ints, locate
from catalog.plugin.cluster import Cluster
from catalog.plugin.corpus import Corpus
from catalog.plugin.vectors import Matrix, indicator, unit_rows
from catalog.progress import Progress
from catalog.store.trees import Kind
from catalog.topics import shape
from catalog.topics.kinship import shelf_order

Split = Callable[[Corpus, int, np.random.Generator], list[Cluster]]

_STRAYS = 5
_WIDEST_KEPT = 25
_LARGEST_SHARE_KEPT = 0.95
_TERMS_IN_A_NAME = 4
_NONE = np.zeros(0, np.intp)


@dataclass(eq=False)
class Node:
    """Rows and columns are those of the whole collection, in order."""

    rows: Ints
    """The rows whose home is here or below."""
    kind: Kind = "topic"
    guests: Ints = field(default_factory=_NONE.copy)
    """Rows that also belong here, but have their home elsewhere."""
    terms: Ints = field(default_factory=_NONE.copy)
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class _Answer:
    """Some of the clusters that the algorithm made of a corpus."""

    clusters: Sequence[Cluster]
    corpus: Corpus


_Branch = tuple[Node, _Answer | None]
"""A new node, and the algorithm's own clusters below it."""


@dataclass
class Grower:
    whole: Corpus
    split: Split
    depth: int
    seed: int
    progress: Progress
    _placed: int = 0

    def grow(self, top_topics: int | None) -> Node:
        """The root. Its last child is always "Unsorted", though that may be empty."""
        root = Node(self.whole.rows, "root")
        allowed = (
            shape.Choice(top_topics, top_topics) if top_topics else shape.top_choice(len(root.rows))
        )
        branches, loose = _adopt(root, self._ask(self.whole, allowed, ()), smallest=1)
        self._descend(root, branches, ())
        root.children.append(Node(loose, "unsorted"))
        return root

    def _ask(self, corpus: Corpus, allowed: shape.Choice, path: tuple[int, ...]) -> _Answer:
        # Each node has its own stream of chance, so that no subtree depends on another.
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=path))
        k = min(shape.best_count(corpus, allowed, rng), len(corpus))
        return _opened(_Answer(self.split(corpus, k, rng), corpus), k)

    def _descend(self, node: Node, branches: list[_Branch], path: tuple[int, ...]) -> None:
        node.children = [child for child, _ in branches]
        if node.children:
            self._arrange(node)
        for number, (child, nested) in enumerate(branches):
            self._divide(child, nested, (*path, number))
            if not child.children:
                self._placed += len(child.rows)
                self.progress("Finding topics", self._placed / len(self.whole))

    def _divide(self, node: Node, nested: _Answer | None, path: tuple[int, ...]) -> None:
        """Use the algorithm's own nesting if it is fit to browse, or else ask it again."""
        if len(path) >= self.depth:
            return
        limit = shape.leaf_limit(len(self.whole))
        allowed = shape.subtopic_choice(len(node.rows), limit)
        is_large = len(node.rows) > limit
        branches = []
        if nested and (is_large or not _is_dendrogram(nested.clusters)):
            branches = _subtopics(node, _opened(nested, (allowed.fewest + allowed.most) // 2))
        if is_large and not _is_browsable(node, branches):
            corpus = Corpus(self.whole.collection, node.rows)
            branches = _subtopics(node, self._ask(corpus, allowed, path))
            last = branches[-1][0] if branches else None
            if last and last.kind == "general" and len(last.rows) < _STRAYS:
                branches = self._absorb_last(branches)
        self._descend(node, branches, path)

    def _absorb_last(self, branches: list[_Branch]) -> list[_Branch]:
        """A few stray rows are not worth a "General" leaf, so they join their nearest kin."""
        *nodes, strays = (node for node, _ in branches)
        nearest = self._nearest(strays.rows, self._sums(nodes))
        for number, node in enumerate(nodes):
            node.rows = np.union1d(node.rows, strays.rows[nearest == number])
            node.guests = np.setdiff1d(node.guests, node.rows)
        return branches[:-1] if len(nodes) > 1 else []

    def _sums(self, nodes: Sequence[Node]) -> Matrix:
        labels = np.repeat(np.arange(len(nodes)), [len(node.rows) for node in nodes])
        vectors: Matrix = self.whole.tfidf[np.concatenate([node.rows for node in nodes])]
        sums: Matrix = indicator(labels, len(nodes)) @ vectors
        return sums

    def _nearest(self, rows: Ints, sums: Matrix) -> Ints:
        vectors: Matrix = self.whole.tfidf[rows]
        cosines: Matrix = vectors @ unit_rows(sums).T.tocsr()
        return np.asarray(cosines.toarray().argmax(axis=1))

    def _arrange(self, node: Node) -> None:
        """Pass each guest down to the child that it is most like, and order the children."""
        sums = self._sums(node.children)
        if len(node.guests):
            nearest = self._nearest(node.guests, sums)
            for number, child in enumerate(node.children):
                child.guests = np.union1d(child.guests, node.guests[nearest == number])
        named = sum(child.kind == "topic" for child in node.children)
        node.children[:named] = [node.children[number] for number in shelf_order(sums[:named])]


def _is_browsable(node: Node, branches: list[_Branch]) -> bool:
    """Not an endless list, and not a chain that sheds a few rows at each step."""
    sizes = [len(child.rows) for child, _ in branches]
    return 0 < len(sizes) <= _WIDEST_KEPT and max(sizes) <= _LARGEST_SHARE_KEPT * len(node.rows)


def _subtopics(node: Node, answer: _Answer) -> list[_Branch]:
    """The node's children, with a "General" one for the rest. None, rather than an only child."""
    branches, loose = _adopt(node, answer, shape.SMALLEST_SUBTOPIC)
    if branches and len(loose):
        branches.append((Node(loose, "general"), None))
    return branches if len(branches) > 1 else []


def _adopt(parent: Node, answer: _Answer, smallest: int) -> tuple[list[_Branch], Ints]:
    """A node for each cluster that is home to enough of the parent's rows, and the rows left."""
    corpus = answer.corpus
    best = np.full(len(parent.rows), -np.inf)
    homes = np.full(len(parent.rows), -1)
    held = []
    for number, cluster in enumerate(answer.clusters):
        inside, places = locate(parent.rows, corpus.rows[np.asarray(cluster.members, np.intp)])
        scores = np.asarray(cluster.scores)[inside] if cluster.scores is not None else None
        if scores is None:
            scores = np.full(len(places), np.finfo(float).min)
        wins = scores > best[places]
        best[places[wins]], homes[places[wins]] = scores[wins], number
        held.append(np.sort(places))

    sizes = np.bincount(homes[homes >= 0], minlength=len(held))
    kept = np.flatnonzero(sizes >= smallest)
    # A row whose home was too small to keep settles in the first other cluster that holds it.
    homes[~np.isin(homes, kept)] = -1
    branches: list[_Branch] = []
    for number in kept.tolist():
        cluster, places = answer.clusters[number], held[number]
        homes[places[homes[places] < 0]] = number
        at_home = homes[places] == number
        terms = (
            corpus.columns[np.asarray(cluster.terms)[:_TERMS_IN_A_NAME]]
            if len(cluster.terms)
            else _NONE
        )
        node = Node(parent.rows[places[at_home]], "topic", parent.rows[places[~at_home]], terms)
        branches.append((node, _Answer(cluster.children, corpus) if cluster.children else None))
    return branches, parent.rows[homes < 0]


def _opened(answer: _Answer, k: int) -> _Answer:
    """A binary tree is tedious to browse, so its largest forks are opened until there are k."""
    clusters = list(answer.clusters)
    while len(clusters) == 1 and _is_covered(clusters[0]) and len(clusters[0].children) <= k:
        clusters = list(clusters[0].children)
    if len(clusters) == 2:
        while len(clusters) < k and (forks := [c for c in clusters if _is_fork(c)]):
            largest = max(forks, key=lambda cluster: len(cluster.members))
            place = clusters.index(largest)
            clusters[place : place + 1] = largest.children
    return _Answer(clusters, answer.corpus)


def _is_covered(cluster: Cluster) -> bool:
    """Whether the children hold so many rows that nothing is lost by putting them in its place."""
    held = sum(len(child.members) for child in cluster.children)
    return bool(cluster.children) and held >= len(cluster.members)


def _is_fork(cluster: Cluster) -> bool:
    return len(cluster.children) == 2 and _is_covered(cluster) and not len(cluster.terms)


def _is_dendrogram(clusters: Sequence[Cluster]) -> bool:
    return len(clusters) == 2 and any(map(_is_fork, clusters))
