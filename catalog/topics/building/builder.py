"""Builds a named tree over a compact index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from catalog.errors import CatalogError
from catalog.index.segment import Segment
from catalog.model.record import Record
from catalog.model.topics import TopicRow
from catalog.plugin.cluster import Algorithm, Cluster
from catalog.plugin.corpus import Collection, Corpus
from catalog.plugin.preparation import Preparation
from catalog.plugin.registry import DEFAULT_ALGORITHM, blamed, make_algorithm
from catalog.plugin.validation import check_clusters
from catalog.support.arrays import Ints
from catalog.support.progress import Progress
from catalog.topics.building import cluster_count
from catalog.topics.building.grower import Grower
from catalog.topics.building.nodes import Node
from catalog.topics.building.outliers import settle_strays
from catalog.topics.clustering import Clustering
from catalog.topics.features.term_counts import TermCounts, count_terms
from catalog.topics.features.text import Text
from catalog.topics.hierarchy import MAX_DEPTH, ROOT, Hierarchy
from catalog.topics.labels.keywords import KEYWORDS, TopicTerms, describe
from catalog.topics.labels.labelling import label_topics


@dataclass(frozen=True)
class Recipe:
    """What the user asked for. The same recipe and records give the same tree."""

    algorithm: str = DEFAULT_ALGORITHM
    topics: int | None = None
    depth: int | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "topics": (1, cluster_count.MAX_TOP_TOPICS),
            "depth": (1, MAX_DEPTH),
            "seed": (0, 2**63),
        }
        for name, (low, high) in limits.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise CatalogError(f"{name} must be a whole number from {low} to {high}.")
        _ = self.configured  # A wrong name or setting is refused before any work is done.

    @cached_property
    def configured(self) -> tuple[Algorithm, Preparation]:
        return make_algorithm(self.algorithm, self.settings)


@dataclass(frozen=True, eq=False)
class BuildContext:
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
    ) -> tuple[TermCounts, Corpus]:
        terms = count_terms(self.text, preparation)

        def texts(rows: Ints) -> Iterable[str]:
            for record in self.fetch(self.segment.numbers[terms.docs[rows]].tolist()):
                parts = record.title, "; ".join(record.subjects), record.abstract, record.text
                yield "\n".join(filter(None, parts))

        spellings = [self.segment.words[word] for word in terms.word_of_column.tolist()]
        collection = Collection(terms.counts, spellings, texts, self.cache / algorithm, preparation)
        return terms, Corpus(collection, np.arange(len(terms.docs)), progress)


def build_tree(context: BuildContext, recipe: Recipe, progress: Progress) -> Clustering:
    """Its topics are numbered by their positions, until it is published."""
    described, seats = _grown(context, recipe, progress)
    progress("Naming topics", None)
    seats[:, 0] = context.segment.numbers[described.docs[seats[:, 0]]]
    in_order = np.lexsort((seats[:, 1], seats[:, 0]))
    return Clustering(label_topics(described, context.text), seats[in_order])


def relabel_topics(
    context: BuildContext,
    topics: Sequence[TopicRow],
    homes: Ints,
    positions: Sequence[int],
    progress: Progress,
) -> dict[int, TopicRow]:
    """The topics at these positions with a label where they have none, and keywords filled up.

    `homes` is each doc's leaf. Only the topics above, beside and just below them play a part.
    """
    progress("Naming topics", None)
    asked = set(positions)
    hierarchy = Hierarchy.of([topic.parent for topic in topics])
    opened = {ROOT}.union(*map(hierarchy.path, asked))
    nearby = [TopicRow(-1, ROOT, "root", "")]
    # Each topic's position in `nearby`, or that of its nearest ancestor there.
    place = [ROOT] * len(topics)
    for at, topic in enumerate(topics[1:], 1):
        place[at] = place[topic.parent]
        if topic.parent in opened and (topic.label or at in opened):
            nearby.append(replace(topic, parent=place[at]))
            place[at] = len(nearby) - 1
    terms, corpus = context.corpus(Preparation(), "", progress)
    described = describe(nearby, np.array(place)[homes[terms.docs]], terms, corpus, {})
    named = label_topics(described, context.text)
    return {at: _filled(topics[at], named[place[at]]) for at in asked}


def _filled(topic: TopicRow, named: TopicRow) -> TopicRow:
    held = {keyword.casefold() for keyword in topic.keywords}
    more = (keyword for keyword in named.keywords if keyword.casefold() not in held)
    return replace(topic, label=named.label, keywords=(*topic.keywords, *more)[:KEYWORDS])


def _grown(context: BuildContext, recipe: Recipe, progress: Progress) -> tuple[TopicTerms, Ints]:
    """The tree, and its seats as (row, leaf, is home)."""
    algorithm, preparation = recipe.configured
    progress("Finding topics", None)
    terms, corpus = context.corpus(preparation, recipe.algorithm, progress)
    split = partial(_checked_split, recipe.algorithm, algorithm)
    grower = Grower(corpus, split, recipe.depth or MAX_DEPTH, recipe.seed, progress)
    root = grower.grow(recipe.topics)
    settle_strays(root, context.segment, terms, corpus)

    nodes = list(root.walk())
    parents = {child: at for at, node in enumerate(nodes) for child in node.children}
    topics = [TopicRow(parents.get(node, -1), at, node.kind, "") for at, node in enumerate(nodes)]
    seats = _seats(nodes)
    rows, leaves, _ = seats[seats[:, 2] == 1].T
    homes = np.zeros(len(corpus), np.int32)
    homes[rows] = leaves
    hints = {at: node.terms for at, node in enumerate(nodes) if len(node.terms)}
    return describe(topics, homes, terms, corpus, hints), seats


def _checked_split(
    name: str, algorithm: Algorithm, corpus: Corpus, k: int, rng: np.random.Generator
) -> list[Cluster]:
    with blamed(name):
        answer = algorithm.split(corpus, k, rng)
        check_clusters(answer, corpus, k)
    return answer


def _seats(nodes: Sequence[Node]) -> Ints:
    return np.concatenate(
        [
            np.column_stack([rows, np.full(len(rows), at), np.full(len(rows), is_home)])
            for at, node in enumerate(nodes)
            if not node.children
            for rows, is_home in ((node.rows, 1), (node.guests, 0))
        ]
    )
