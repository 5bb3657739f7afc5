"""Search stage 2, match: finds the matching docs with BM25F scores, and scores their topics."""

from dataclasses import dataclass

import numpy as np

from catalog.index.matches import Matches
from catalog.search import rewriting
from catalog.search.context import SearchContext, restrict
from catalog.search.topic_ranking import TopicRanker
from catalog.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class MatchResult:
    """Every match of a search. Later stages may change the scores, but never the docs."""

    matches: Matches
    scanned: Ints | None
    """The docs that were searched. None stands for all."""
    topic_ranker: TopicRanker
    topic_counts: Ints
    """The number of matches in each topic, by position."""
    topic_scores: Floats
    """Each topic's score for the query, by position. It is 0 for a topic without a match."""

    def with_scores(self, scores: Floats) -> "MatchResult":
        matches = Matches(self.matches.docs, scores)
        return MatchResult(
            matches, self.scanned, self.topic_ranker, self.topic_counts, self.topic_scores
        )


def match(context: SearchContext) -> MatchResult:
    snapshot = context.snapshot
    if context.request.any:
        rewritten = rewriting.any_word(context.parsed, snapshot.index.language)
    else:
        rewritten = rewriting.all_words(context.parsed)
    ranker = TopicRanker(snapshot, context.evaluator, rewritten)
    scanned = _docs_to_scan(context, ranker)
    matches = context.evaluator.run(rewritten, scanned)

    counts = snapshot.tree.counts(matches.docs)
    with_matches, scores = counts.nonzero()[0], np.zeros(len(counts), np.float32)
    scores[with_matches] = ranker.scores(with_matches)
    return MatchResult(matches, scanned, ranker, counts, scores)


def _docs_to_scan(context: SearchContext, ranker: TopicRanker) -> Ints | None:
    """The allowed docs, cut down to those of the best leaves if the request sets `scan`."""
    request, tree = context.request, context.snapshot.tree
    budget = (request.scan or 1) * len(context.snapshot.index)
    if budget < context.size_of(context.allowed) and ranker.terms and len(tree) > 1:
        leaves = ranker.best_leaves(context.scope, budget, all_words=not request.any)
        return restrict(context.allowed, tree.docs_in(leaves))
    return context.allowed
