"""Search stage 3, rescore: adjusts the BM25F scores with each function in `RESCORERS`.

To add a ranking signal, write a `Rescorer` and list it there. A rescorer returns only scores, so
it can reorder the matches but cannot change totals or facet counts.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from catalog.analysis.words import words
from catalog.index.matches import Matches
from catalog.search.context import SearchContext
from catalog.search.matching import MatchResult
from catalog.search.top_terms import top_k_terms, top_terms, weighted_query
from catalog.support.arrays import Floats

Rescorer = Callable[[SearchContext, MatchResult], Floats | None]
"""Returns a new score for each match, or None if it does not apply to this search.

It is given at least one match, with the scores that the rescorers before it left. Scores must not
be negative, since they are scaled by the highest.
"""

_TOPIC_SHARE = 0.3
_FEEDBACK_SHARE = 0.5
_FEEDBACK_RECORDS = 5
_FEEDBACK_WORDS = 40


def order_by_topic_keywords(context: SearchContext, matched: MatchResult) -> Floats | None:
    """With a blank query, rank by the browsed topic's keywords, so typical records come first."""
    if context.text:
        return None
    keywords = words(" ".join(context.snapshot.tree.keywords(context.scope)))
    if not keywords:
        return None
    weights = {word: 1 / (rank + 2) for rank, word in enumerate(keywords)}
    matches = matched.matches
    return matches.plus(context.evaluator.run(weighted_query(weights), matches.docs)).scores


def blend_topic_scores(context: SearchContext, matched: MatchResult) -> Floats | None:
    """Blend in the score of each record's primary leaf, since relevant records cluster together."""
    if not context.text:
        return None
    docs, scores = matched.matches
    leaves = context.snapshot.tree.primary_leaves.take(docs)
    return blend(scores, matched.topic_scores.take(leaves), _TOPIC_SHARE)


def blend_feedback(context: SearchContext, matched: MatchResult) -> Floats | None:
    """In a search for any word, blend in similarity to the best few matches (Rocchio, 1971)."""
    if not (context.text and context.request.any):
        return None
    matches = matched.matches
    weights: defaultdict[str, float] = defaultdict(float)
    for rank, doc in enumerate(matches.best(_FEEDBACK_RECORDS).docs.tolist()):
        for word, weight in top_terms(context.snapshot.index, doc).items():
            weights[word] += weight / (rank + 2) ** 0.5
    expanded = weighted_query(top_k_terms(weights, _FEEDBACK_WORDS))
    similarity = Matches.unscored(matches.docs).plus(context.evaluator.run(expanded, matches.docs))
    return blend(matches.scores, similarity.scores, _FEEDBACK_SHARE)


def boost_known_items(context: SearchContext, matched: MatchResult) -> Floats | None:
    """Raise the records whose title or author is the query above all others, tier by tier."""
    if not context.text:
        return None
    matches = matched.matches
    docs, tiers = context.known_items.tiers.within(matches.docs)
    if not len(docs):
        return None
    return matches.plus(Matches(docs, tiers * (matches.scores.max() + 1))).scores


RESCORERS: tuple[Rescorer, ...] = (
    order_by_topic_keywords,
    blend_topic_scores,
    blend_feedback,
    boost_known_items,
)
"""Applied in this order. The known-item boost stays last, so that no blend can dilute it."""


def rescore(
    context: SearchContext, matched: MatchResult, rescorers: Sequence[Rescorer]
) -> MatchResult:
    if len(matched.matches.docs):
        for rescorer in rescorers:
            if (scores := rescorer(context, matched)) is not None:
                matched = matched.with_scores(scores)
    return matched


def blend(scores: Floats, signal: Floats, share: float) -> Floats:
    """(1 - share) × scores + share × signal, with the signal scaled to the same maximum."""
    top = signal.max(initial=0)
    if not top:
        return scores
    scale = np.float32(share * scores.max() / top)
    return (1 - share) * scores + scale * signal
