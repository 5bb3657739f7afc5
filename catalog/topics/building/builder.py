"""Builds a labelled topic tree from a `Recipe` and a one-segment index, or relabels topics."""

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
from catalog.plugin.registry import DEFAULT_ALGORITHM, make_algorithm, plugin_errors
from catalog.plugin.validation import check_clusters
from catalog.support.arrays import Ints
from catalog.support.progress import Progress
from catalog.topics.assignments import Assignments
from catalog.topics.building import cluster_count
from catalog.topics.building.grower import Grower
from catalog.topics.building.nodes import Node
from catalog.topics.building.outliers import assign_outliers
from catalog.topics.clustering import Clustering
from catalog.topics.features.segment_text import SegmentText
from catalog.topics.features.term_counts import TermCounts, count_terms
from catalog.topics.hierarchy import MAX_DEPTH, ROOT, Hierarchy
from catalog.topics.labels.labelling import label_topics
from catalog.topics.labels.topic_terms import KEYWORDS, TopicTerms, compute_topic_terms


@dataclass(frozen=True)
class Recipe:
    """How to build a tree, for `Trees.build`. The same recipe and records give the same tree.

    Args:
        algorithm: The name of a clustering algorithm, as `catalog algorithms` lists them.
        topics: The number of top topics, from 1 to 500. By default the data decide.
        depth: The most levels of topics, from 1 to 8. By default, as many as the leaves need.
        settings: Values for the parameters of the algorithm and of its text preparation.
        seed: The seed of the random state.

    Raises:
        CatalogError: A number is out of range.
        PluginError: The algorithm is unknown, or does not take one of the settings.
    """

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
    """What a tree is built from: a segment with all its records, and their public text."""

    segment: Segment
    fetch: Callable[[Sequence[int]], Iterable[Record]]
    stop_words: Sequence[str]
    cache: Path

    @cached_property
    def text(self) -> SegmentText:
        return SegmentText(self.segment, self.stop_words)

    def corpus(
        self, preparation: Preparation, algorithm: str, progress: Progress
    ) -> tuple[TermCounts, Corpus]:
        terms = count_terms(self.text, preparation)

        def texts(rows: Ints) -> Iterable[str]:
            for record in self.fetch(self.segment.numbers[terms.docs[rows]].tolist()):
                parts = record.title, "; ".join(record.subjects), record.abstract, record.text
                yield "\n".join(filter(None, parts))

        words = [self.segment.words[word] for word in terms.word_of_column.tolist()]
        collection = Collection(terms.counts, words, texts, self.cache / algorithm, preparation)
        return terms, Corpus(collection, np.arange(len(terms.docs)), progress)


def build_tree(context: BuildContext, recipe: Recipe, progress: Progress) -> Clustering:
    """Grow and label a tree. Its topics' numbers are their positions until it is published."""
    unlabelled, topic_terms = _grow(context, recipe, progress)
    progress("Naming topics", None)
    return replace(unlabelled, topics=label_topics(unlabelled.topics, topic_terms, context.text))


def relabel_topics(
    context: BuildContext,
    topics: Sequence[TopicRow],
    primary_leaves: Ints,
    positions: Sequence[int],
    progress: Progress,
) -> dict[int, TopicRow]:
    """The topics at these positions with a label where they have none, and keywords filled up.

    `primary_leaves` is the position of each doc's leaf. Only the topics above, beside and just
    below those asked for are taken into account.
    """
    progress("Naming topics", None)
    asked = set(positions)
    hierarchy = Hierarchy.of(topics)
    on_paths = {ROOT}.union(*map(hierarchy.path, asked))
    nearby = [TopicRow(-1, ROOT, "root", "")]
    # Each topic's position in `nearby`, or that of its nearest ancestor there.
    nearby_position = [ROOT] * len(topics)
    for position, topic in enumerate(topics[1:], 1):
        nearby_position[position] = nearby_position[topic.parent]
        if topic.parent in on_paths and (topic.label or position in on_paths):
            nearby.append(replace(topic, parent=nearby_position[position]))
            nearby_position[position] = len(nearby) - 1
    terms, corpus = context.corpus(Preparation(), "", progress)
    leaves = np.array(nearby_position)[primary_leaves[terms.docs]]
    topic_terms = compute_topic_terms(nearby, leaves, terms, corpus, {})
    labelled = label_topics(nearby, topic_terms, context.text)
    return {p: _with_new_label(topics[p], labelled[nearby_position[p]]) for p in asked}


def _with_new_label(topic: TopicRow, labelled: TopicRow) -> TopicRow:
    present = {keyword.casefold() for keyword in topic.keywords}
    more = (keyword for keyword in labelled.keywords if keyword.casefold() not in present)
    return replace(topic, label=labelled.label, keywords=(*topic.keywords, *more)[:KEYWORDS])


def _grow(
    context: BuildContext, recipe: Recipe, progress: Progress
) -> tuple[Clustering, TopicTerms]:
    """The unlabelled tree, and what labelling needs. The term matrices are freed on return."""
    algorithm, preparation = recipe.configured
    progress("Finding topics", None)
    terms, corpus = context.corpus(preparation, recipe.algorithm, progress)
    split = partial(_checked_split, recipe.algorithm, algorithm)
    grower = Grower(corpus, split, recipe.depth or MAX_DEPTH, recipe.seed, progress)
    root = grower.grow(recipe.topics)
    assign_outliers(root, context.segment, terms, corpus)

    nodes = list(root.walk())
    parents = {child: p for p, node in enumerate(nodes) for child in node.children}
    topics = [TopicRow(parents.get(node, -1), p, node.kind, "") for p, node in enumerate(nodes)]
    leaves = {p: node for p, node in enumerate(nodes) if not node.children}
    primary_leaves = np.zeros(len(corpus), np.int32)
    for position, leaf in leaves.items():
        primary_leaves[leaf.rows] = position
    hints = {p: node.terms for p, node in enumerate(nodes) if len(node.terms)}
    return (
        Clustering(topics, _assignments(leaves, context.segment.numbers[terms.docs])),
        compute_topic_terms(topics, primary_leaves, terms, corpus, hints),
    )


def _checked_split(
    name: str, algorithm: Algorithm, corpus: Corpus, k: int, rng: np.random.Generator
) -> list[Cluster]:
    with plugin_errors(name):
        result = algorithm.split(corpus, k, rng)
        check_clusters(result, corpus, k)
    return result


def _assignments(leaves: Mapping[int, Node], record_of_row: Ints) -> Assignments:
    parts = [
        Assignments.of(record_of_row[rows], number, is_primary)
        for number, leaf in leaves.items()
        for rows, is_primary in ((leaf.rows, True), (leaf.secondary_rows, False))
    ]
    return Assignments.concatenate(parts).sorted_unique()
