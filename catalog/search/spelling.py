"""Corrects the spelling of a query from the catalog's vocabulary, for "did you mean"."""

import math
from collections import Counter
from itertools import islice

import numpy as np
from rapidfuzz.distance import OSA
from whoosh import query

from catalog.analysis.words import is_unspaced, tokens
from catalog.index.evaluator import QueryEvaluator
from catalog.index.queries import Word, positive_leaves
from catalog.index.schema import DEFAULT_FIELDS
from catalog.support.arrays import Ints

_MAX_CORRECTIONS = 5
_MAX_CANDIDATES = 12
_RARE_DOC_FREQ = 2
_MIN_DOC_FREQ_RATIO = 30
_MIN_MATCH_RATIO = 8


def correct_spelling(evaluator: QueryEvaluator, text: str, tree: query.Query) -> str | None:
    """The query with its misspelt words replaced, or None if it seems to have none."""
    leaves = [leaf for leaf in positive_leaves(tree) if isinstance(leaf, Word | query.Phrase)]
    typed = [word for leaf in leaves for word in getattr(leaf, "words", None) or [leaf.text]]
    doc_freqs = {word: len(evaluator.postings(Word(None, word)).docs) for word in typed}
    corrections = _correct_rare_words(evaluator, doc_freqs)
    corrections = corrections or _correct_real_word(evaluator, list(doc_freqs))
    for word, start, end in reversed(list(tokens(text))):
        if word in corrections and not text[end:].startswith(":"):
            text = text[:start] + corrections[word] + text[end:]
    return text if corrections else None


def _correct_rare_words(evaluator: QueryEvaluator, doc_freqs: dict[str, int]) -> dict[str, str]:
    """Prefer a candidate that co-occurs with the other words, then a close, then a common one."""
    doubtful = [
        word for word, n in doc_freqs.items() if n <= _RARE_DOC_FREQ and _can_be_misspelt(word)
    ]
    context = _docs_with_all(evaluator, [word for word in doc_freqs if word not in doubtful])
    corrections = {}
    for word in doubtful[:_MAX_CORRECTIONS]:
        scores = {}
        for other, edits in _candidates(evaluator, word):
            found = evaluator.postings(Word(None, other))
            if len(found.docs) > _MIN_DOC_FREQ_RATIO * doc_freqs[word]:
                co_occurs = len(found.within(context).docs) > 0
                scores[other] = co_occurs, -edits, math.log(len(found.docs)) + (other[0] == word[0])
        if scores:
            corrections[word] = max(scores, key=scores.__getitem__)
    return corrections


def _correct_real_word(evaluator: QueryEvaluator, typed: list[str]) -> dict[str, str]:
    """Correct one word that exists but is wrong in its context, as in "jane austin"."""
    if not 2 <= len(typed) <= _MAX_CORRECTIONS:
        return {}
    gains = {}
    for word in filter(_can_be_misspelt, typed):
        rest = [other for other in typed if other != word]
        for other, edits in _candidates(evaluator, word):
            if edits == 1:
                gains[word, other] = len(_docs_with_all(evaluator, [*rest, other]))
    best = max(gains, key=gains.__getitem__, default=None)
    needed = _MIN_MATCH_RATIO * max(1, len(_docs_with_all(evaluator, typed)))
    return dict([best]) if best and gains[best] >= needed else {}


def _docs_with_all(evaluator: QueryEvaluator, words: list[str]) -> Ints:
    return evaluator.run(query.And([Word(None, word) for word in words])).docs


def _can_be_misspelt(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and not is_unspaced(word)


def _candidates(evaluator: QueryEvaluator, word: str) -> list[tuple[str, int]]:
    """Similar words with their edit distances, closest and then most common first.

    A swap of two letters is one edit.
    """
    occurrences: Counter[tuple[str, int]] = Counter()
    for segment in evaluator.index.segments:
        near = segment.fuzzy_matcher.within(word, 2 if len(word) > 4 else 1, OSA.distance)
        counts = segment.occurrences(np.array(list(near), np.intp)).tolist()
        for (number, edits), count in zip(near.items(), counts, strict=True):
            if edits:
                occurrences[segment.words[number], edits] += count
    ranked = sorted(occurrences, key=lambda item: (item[1], -occurrences[item], item[0]))
    live = (item for item in ranked if evaluator.index.has_word(item[0], DEFAULT_FIELDS))
    return list(islice(live, _MAX_CANDIDATES))
