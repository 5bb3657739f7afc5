"""Level one: ranks topics against a query by their profiles."""

import numpy as np
from whoosh import query

from catalog.arrays import Floats, Ints, best_first
from catalog.index.evaluator import Evaluator
from catalog.index.fields import DEFAULT_FIELDS
from catalog.index.postings import expansions, has_postings
from catalog.index.queries import Word, wanted_leaves
from catalog.snapshot import Snapshot

TOPICS_OFFERED = 6
_CANDIDATES = 60
_GATHERING = 0.7
_FAMILIES_OF_A_PATTERN = 50


class TopicScores:
    """`scores` has, for each topic, the sum over the query's words of idf × profile weight."""

    def __init__(self, snapshot: Snapshot, evaluator: Evaluator, tree: query.Query) -> None:
        self.tree = snapshot.tree
        self.scores: Floats = np.zeros(len(self.tree))
        self.words_held: Ints = np.zeros(len(self.tree), np.int32)
        segments = snapshot.index.segments
        for leaf in wanted_leaves(tree):
            if not has_postings(leaf) or leaf.fieldname not in (None, *DEFAULT_FIELDS):
                continue
            is_phrase = isinstance(leaf, query.Phrase)
            parts = [Word(None, word) for word in leaf.words] if is_phrase else [leaf]
            for part in parts:
                weights = snapshot.profiles.weights(
                    np.unique(s.family_of_word[expansions(s, part)])[
                        :_FAMILIES_OF_A_PATTERN
                    ].tolist()
                    for s in segments
                )
                self.scores += weights * (evaluator.idf(leaf) / len(parts))
                self.words_held += weights > 0

    def best_leaves(self, scope: int, budget: float, all_words: bool) -> Ints:
        """The best leaves under `scope` that together hold at most `budget` records, or one."""
        ends = self.tree.outline.ends
        positions = np.arange(scope, ends[scope])
        leaves: Ints = positions[
            (ends[positions] == positions + 1) & (self.tree.sizes[positions] > 0)
        ]
        order = np.lexsort((-self.scores[leaves], -self.words_held[leaves] * all_words))
        fitting = self.tree.sizes[leaves[order]].cumsum().searchsorted(budget, "right")
        return leaves.take(order[: max(1, int(fitting))])

    def offered(self, scope: int, counts: Ints) -> list[int]:
        """The topics below `scope` that best gather the matches, none inside another.

        A profile score is about the square root of the share of a topic that matches. Times a
        power of the count, it peaks at the depth where a topic is both full and complete.
        """
        tree = self.tree
        below = counts[scope + 1 : tree.outline.ends[scope]].nonzero()[0] + (scope + 1)
        density = (
            self.scores[below] if self.scores.any() else np.sqrt(counts[below] / tree.sizes[below])
        )
        ranked = below[best_first(density * counts[below] ** _GATHERING, _CANDIDATES)].tolist()
        apart = tree.outline.apart(ranked, 2 * TOPICS_OFFERED)
        # A third topic from one branch waits, so that a word's other senses get their turn.
        depth = len(tree.outline.path(scope))
        branches = [tree.outline.path(topic)[depth] for topic in apart]
        turns = sorted(range(len(apart)), key=lambda n: branches[:n].count(branches[n]) >= 2)
        return [apart[n] for n in sorted(turns[:TOPICS_OFFERED])]
