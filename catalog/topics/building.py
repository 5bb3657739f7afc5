"""Builds a named tree over a compact index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from catalog.arrays import Ints
from catalog.errors import CatalogError
from catalog.index.index import Index
from catalog.index.segment import Segment
from catalog.plugin.answers import check_answer
from catalog.plugin.cluster import Algorithm, Cluster
from catalog.plugin.corpus import Collection, Corpus
from catalog.plugin.preparation import Preparation
from catalog.plugin.registry import DEFAULT_ALGORITHM, blamed, make_algorithm
from catalog.progress import Progress
from catalog.record import Record
from catalog.store.trees import TopicRow
from catalog.topics import shape
from catalog.topics.growing import Grower
from catalog.topics.naming.names import name_topics
from catalog.topics.nodes import Node
from catalog.topics.outline import MAX_DEPTH
from catalog.topics.strays import settle_strays
from catalog.topics.terms import Terms, read_terms
from catalog.topics.text import Text
from catalog.topics.tree import Tree, tree_arrays


@dataclass(frozen=True)
class Recipe:
    """What the user asked for. The same recipe and records give the same tree."""

    algorithm: str = DEFAULT_ALGORITHM
    topics: int | None = None
    depth: int | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {"topics": (1, shape.MAX_TOP_TOPICS), "depth": (1, MAX_DEPTH), "seed": (0, 2**63)}
        for name, (low, high) in limits.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise CatalogError(f"{name} must be a whole number from {low} to {high}.")
        make_algorithm(self.algorithm, self.settings)


@dataclass(frozen=True, eq=False)
class Materials:
    """What a tree is built from. `segment` holds every live record, and `fetch` public views."""

    segment: Segment
    fetch: Callable[[Sequence[int]], Iterable[Record]]
    stop_words: Sequence[str]
    cache: Path

    @cached_property
    def text(self) -> Text:
        return Text(self.segment, self.stop_words)

    def corpus(
        self, preparation: Preparation, algorithm: str, progress: Progress
    ) -> tuple[Terms, Corpus]:
        terms = read_terms(self.text, preparation)

        def texts(rows: Ints) -> Iterable[str]:
            for record in self.fetch(self.segment.numbers[terms.docs[rows]].tolist()):
                parts = record.title, "; ".join(record.subjects), record.abstract, record.text
                yield "\n".join(filter(None, parts))

        spellings = [self.segment.words[word] for word in terms.word_of_column.tolist()]
        collection = Collection(terms.counts, spellings, texts, self.cache / algorithm, preparation)
        return terms, Corpus(collection, np.arange(len(terms.docs)), progress)


@dataclass(frozen=True, eq=False)
class BuiltTree:
    topics: list[TopicRow]
    memberships: Ints
    """Rows of (record number, leaf, is home), in order."""

    def over(self, index: Index) -> Tree:
        return Tree(dict(tree_arrays(self.topics, index, self.memberships)))


def build_tree(
    materials: Materials, recipe: Recipe, first_number: int, progress: Progress
) -> BuiltTree:
    """Topics get public numbers from `first_number` up."""
    algorithm, preparation = make_algorithm(recipe.algorithm, recipe.settings)
    progress("Finding topics", None)
    terms, corpus = materials.corpus(preparation, recipe.algorithm, progress)
    split = partial(_checked_split, recipe.algorithm, algorithm)
    depth = recipe.depth or MAX_DEPTH
    grower = Grower(corpus, split, depth, recipe.seed, progress)
    root = grower.grow(recipe.topics)
    settle_strays(root, materials.segment, terms, corpus)
    nodes = list(root.walk())

    progress("Naming topics", None)
    parents = {child: at for at, node in enumerate(nodes) for child in node.children}
    topics = [
        TopicRow(parents.get(node, -1), first_number + at - 1 if at else 0, node.kind, "")
        for at, node in enumerate(nodes)
    ]
    rows, leaves, is_home = _seats(nodes).T
    homes = np.zeros(len(corpus), np.int32)
    homes[rows[is_home == 1]] = leaves[is_home == 1]
    hints = {at: node.terms for at, node in enumerate(nodes) if len(node.terms)}
    topics = name_topics(topics, homes, materials.text, terms, corpus, hints)

    records = materials.segment.numbers[terms.docs[rows]]
    return BuiltTree(
        topics, np.column_stack([records, leaves, is_home])[np.lexsort((leaves, records))]
    )


def rename_tree(
    materials: Materials, topics: Sequence[TopicRow], homes: Ints, progress: Progress
) -> list[TopicRow]:
    """Name a tree's topics again, from what is public now. `homes` is each doc's leaf."""
    progress("Naming topics", None)
    terms, corpus = materials.corpus(Preparation(), "", progress)
    return name_topics(topics, homes[terms.docs], materials.text, terms, corpus, {})


def _checked_split(
    name: str, algorithm: Algorithm, corpus: Corpus, k: int, rng: np.random.Generator
) -> list[Cluster]:
    with blamed(name):
        answer = algorithm.split(corpus, k, rng)
        check_answer(answer, corpus, k)
    return answer


def _seats(nodes: Sequence[Node]) -> Ints:
    """Rows of (row, leaf, is home)."""
    return np.concatenate(
        [
            np.column_stack([rows, np.full(len(rows), at), np.full(len(rows), is_home)])
            for at, node in enumerate(nodes)
            if not node.children
            for rows, is_home in ((node.rows, 1), (node.guests, 0))
        ]
    )
