"""Level two: the signals that go on top of the word scores."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from whoosh import query

from catalog.index.evaluator import Evaluator
from catalog.index.matches import Matches
from catalog.index.queries import Word
from catalog.search.top_terms import heaviest, top_terms
from catalog.support.arrays import Floats

_TOPIC_SHARE = 0.3
_FEEDBACK_SHARE = 0.5
_FEEDBACK_RECORDS = 5
_FEEDBACK_WORDS = 40


def with_topic_scores(matches: Matches, of_homes: Floats) -> Matches:
    """A record is likelier to be relevant if its neighbours match too."""
    return _blended(matches, of_homes, _TOPIC_SHARE)


def with_feedback(matches: Matches, evaluator: Evaluator) -> Matches:
    """Reorder the matches by their likeness to the best few (Rocchio, 1971). None is added."""
    best = matches.best(_FEEDBACK_RECORDS)
    weights: defaultdict[str, float] = defaultdict(float)
    for rank, doc in enumerate(best.docs.tolist()):
        for word, weight in top_terms(evaluator.index, doc).items():
            weights[word] += weight / (rank + 2) ** 0.5
    likeness = evaluator.run(weighted_words(heaviest(weights, _FEEDBACK_WORDS)), matches.docs)
    return _blended(matches, Matches.unscored(matches.docs).plus(likeness).scores, _FEEDBACK_SHARE)


def weighted_words(weights: Mapping[str, float]) -> query.Query:
    return query.Or([Word(None, word, boost=weight) for word, weight in weights.items()])


def _blended(matches: Matches, signal: Floats, share: float) -> Matches:
    """The signal is scaled so that its best equals the best score."""
    top = signal.max(initial=0)
    if not top:
        return matches
    scale = np.float32(share * matches.scores.max() / top)
    return Matches(matches.docs, (1 - share) * matches.scores + scale * signal)
