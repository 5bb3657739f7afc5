"""Ranks topics against a query by their term profiles, to show them or to limit a scan."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from whoosh import query

from catalog.index.evaluator import QueryEvaluator
from catalog.index.postings import expansions, has_postings
from catalog.index.queries import Word, positive_leaves
from catalog.index.schema import DEFAULT_FIELDS
from catalog.index.segment import Segment
from catalog.snapshot import Snapshot
from catalog.support.arrays import Floats, Ints, distinct, top_k

TOPICS_SHOWN = 6
_CANDIDATES = 40
_COUNT_EXPONENT = 0.7
_MAX_STEMS_PER_PATTERN = 50


class _QueryTerm(NamedTuple):
    weight: float
    """Its idf times its boost. The words of a phrase share the phrase's equally."""
    stem_ids: list[list[int]]
    """Its stems in each segment."""


class TopicRanker:
    """A topic's score is the sum over the query's words of idf × the word's profile weight."""

    def __init__(
        self, snapshot: Snapshot, evaluator: QueryEvaluator, query_tree: query.Query
    ) -> None:
        self.tree, self.profiles = snapshot.tree, snapshot.profiles
        self.terms = list(_query_terms(evaluator, query_tree))

    def scores(self, topics: Ints) -> Floats:
        return np.asarray(self._weights(topics).sum(axis=0))

    def best_leaves(self, scope: int, budget: float, all_words: bool) -> Ints:
        """The best leaves under `scope` that together hold up to `budget` records. At least one."""
        tree = self.tree
        below = np.arange(scope, tree.hierarchy.ends[scope])
        leaves: Ints = below[tree.hierarchy.is_leaf[below] & (tree.sizes[below] > 0)]
        weights = self._weights(leaves)
        # When every word is required, a leaf that holds more of them comes first.
        words_present = (weights > 0).sum(axis=0) * all_words
        order = np.lexsort((-weights.sum(axis=0), -words_present))
        fitting = tree.sizes[leaves[order]].cumsum().searchsorted(budget, "right")
        return leaves.take(order[: max(1, int(fitting))])

    def best_topics(self, scope: int, counts: Ints, scores: Floats) -> list[int]:
        """The topics below `scope` that best cover the matches, none inside another.

        A score is about the square root of the share of a topic that matches. Times a power of
        the count, it peaks at the depth where a topic both consists of matches and holds many.
        """
        hierarchy = self.tree.hierarchy
        below = counts[scope + 1 : hierarchy.ends[scope]].nonzero()[0] + (scope + 1)
        match_counts = counts[below]
        density = scores[below] if self.terms else np.sqrt(match_counts / self.tree.sizes[below])
        ranked = below[top_k(density * match_counts**_COUNT_EXPONENT, _CANDIDATES)].tolist()
        disjoint = hierarchy.disjoint(ranked, 2 * TOPICS_SHOWN)
        if len(disjoint) <= TOPICS_SHOWN:
            return disjoint
        # Defer a third topic from the same branch, to leave room for a word's other senses.
        depth = len(hierarchy.path(scope))
        branches = [hierarchy.path(topic)[depth] for topic in disjoint]
        is_deferred = [branches[:n].count(branch) >= 2 for n, branch in enumerate(branches)]
        order = sorted(range(len(disjoint)), key=is_deferred.__getitem__)
        return [disjoint[n] for n in sorted(order[:TOPICS_SHOWN])]

    def _weights(self, topics: Ints) -> Floats:
        """Terms × topics."""
        weights = np.array([term.weight for term in self.terms])[:, None]
        stem_ids = [term.stem_ids for term in self.terms]
        return np.asarray(weights * self.profiles.weights(stem_ids, topics))


def _query_terms(evaluator: QueryEvaluator, query_tree: query.Query) -> Iterator[_QueryTerm]:
    """The query's positive terms in the default fields."""
    for leaf in positive_leaves(query_tree):
        if has_postings(leaf) and leaf.fieldname in (None, *DEFAULT_FIELDS):
            is_phrase = isinstance(leaf, query.Phrase)
            parts = [Word(None, word) for word in leaf.words] if is_phrase else [leaf]
            weight = evaluator.idf(leaf) * leaf.boost / len(parts)
            for part in parts:
                stem_ids = [_stem_ids(segment, part) for segment in evaluator.index.segments]
                yield _QueryTerm(weight, stem_ids)


def _stem_ids(segment: Segment, leaf: query.Query) -> list[int]:
    if isinstance(leaf, Word):
        return segment.stem_ids(leaf.text)
    stem_ids = distinct(segment.stem_of_word[expansions(segment, leaf)])
    return [int(stem_id) for stem_id in stem_ids[:_MAX_STEMS_PER_PATTERN]]
