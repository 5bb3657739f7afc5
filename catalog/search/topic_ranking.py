"""Level one: ranks topics against a query by their profiles."""

from collections.abc import Iterator

import numpy as np
from whoosh import query

from catalog.index.evaluator import Evaluator
from catalog.index.postings import expansions, has_postings
from catalog.index.queries import Word, positive_leaves
from catalog.index.schema import DEFAULT_FIELDS
from catalog.index.segment import Segment
from catalog.snapshot import Snapshot
from catalog.support.arrays import Floats, Ints, best_first, distinct

TOPICS_OFFERED = 6
_CANDIDATES = 40
_GATHERING = 0.7
_FAMILIES_OF_A_PATTERN = 50


class TopicRanker:
    """A topic's score is the sum over the query's words of idf × the word's profile weight."""

    def __init__(self, snapshot: Snapshot, evaluator: Evaluator, tree: query.Query) -> None:
        self.tree, self.profiles = snapshot.tree, snapshot.profiles
        self.words = list(_weighted_families(evaluator, tree))

    def scores(self, topics: Ints) -> Floats:
        return np.asarray(self._weights(topics).sum(axis=0))

    def best_leaves(self, scope: int, budget: float, all_words: bool) -> Ints:
        """The best leaves under `scope` that together hold at most `budget` records, or one."""
        tree = self.tree
        below = np.arange(scope, tree.hierarchy.ends[scope])
        leaves: Ints = below[tree.hierarchy.is_leaf[below] & (tree.sizes[below] > 0)]
        weights = self._weights(leaves)
        # When every word is required, a leaf that holds more of them comes first.
        words_held = (weights > 0).sum(axis=0) * all_words
        order = np.lexsort((-weights.sum(axis=0), -words_held))
        fitting = tree.sizes[leaves[order]].cumsum().searchsorted(budget, "right")
        return leaves.take(order[: max(1, int(fitting))])

    def offered(self, scope: int, counts: Ints, scores: Floats) -> list[int]:
        """The topics below `scope` that best gather the matches, none inside another.

        A score is about the square root of the share of a topic that matches. Times a power of
        the count, it peaks at the depth where a topic is both full and complete.
        """
        hierarchy = self.tree.hierarchy
        below = counts[scope + 1 : hierarchy.ends[scope]].nonzero()[0] + (scope + 1)
        held = counts[below]
        density = scores[below] if self.words else np.sqrt(held / self.tree.sizes[below])
        ranked = below[best_first(density * held**_GATHERING, _CANDIDATES)].tolist()
        apart = hierarchy.apart(ranked, 2 * TOPICS_OFFERED)
        if len(apart) <= TOPICS_OFFERED:
            return apart
        # A third topic from one branch waits, so that a word's other senses get their turn.
        depth = len(hierarchy.path(scope))
        branches = [hierarchy.path(topic)[depth] for topic in apart]
        waits = [branches[:n].count(branch) >= 2 for n, branch in enumerate(branches)]
        turns = sorted(range(len(apart)), key=waits.__getitem__)
        return [apart[n] for n in sorted(turns[:TOPICS_OFFERED])]

    def _weights(self, topics: Ints) -> Floats:
        """Words × topics."""
        idfs = np.array([idf for idf, _ in self.words])[:, None]
        families = [families for _, families in self.words]
        return np.asarray(idfs * self.profiles.weights(families, topics))


def _weighted_families(
    evaluator: Evaluator, tree: query.Query
) -> Iterator[tuple[float, list[list[int]]]]:
    """For each word that says what the query is about, its idf and its families by segment."""
    for leaf in positive_leaves(tree):
        if has_postings(leaf) and leaf.fieldname in (None, *DEFAULT_FIELDS):
            is_phrase = isinstance(leaf, query.Phrase)
            parts = [Word(None, word) for word in leaf.words] if is_phrase else [leaf]
            weight = evaluator.idf(leaf) * leaf.boost / len(parts)
            for part in parts:
                families = [_families(segment, part) for segment in evaluator.index.segments]
                yield weight, families


def _families(segment: Segment, leaf: query.Query) -> list[int]:
    if isinstance(leaf, Word):
        return segment.stem_ids(leaf.text)
    families = distinct(segment.stem_of_word[expansions(segment, leaf)])
    return [int(family) for family in families[:_FAMILIES_OF_A_PATTERN]]
