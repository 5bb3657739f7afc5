"""Respells a query with the catalog's own words, for "did you mean"."""

import math
from collections import Counter
from itertools import islice

import numpy as np
from rapidfuzz.distance import OSA
from whoosh import query

from catalog.analysis.words import is_unspaced, tokens
from catalog.index.evaluator import Evaluator
from catalog.index.queries import Word, positive_leaves
from catalog.index.schema import DEFAULT_FIELDS
from catalog.support.arrays import Ints

_MOST_CORRECTIONS = 5
_CANDIDATES = 12
_RARE = 2
_FAR_COMMONER = 30
_FAR_MORE_MATCHES = 8


def respell(evaluator: Evaluator, text: str, tree: query.Query) -> str | None:
    """The query with its misspelt words replaced, or None if it seems to have none."""
    leaves = [leaf for leaf in positive_leaves(tree) if isinstance(leaf, Word | query.Phrase)]
    typed = [word for leaf in leaves for word in getattr(leaf, "words", None) or [leaf.text]]
    holders = {word: len(evaluator.postings(Word(None, word)).docs) for word in typed}
    corrections = _for_rare_words(evaluator, holders)
    corrections = corrections or _for_one_real_word(evaluator, list(holders))
    for word, start, end in reversed(list(tokens(text))):
        if word in corrections and not text[end:].startswith(":"):
            text = text[:start] + corrections[word] + text[end:]
    return text if corrections else None


def _for_rare_words(evaluator: Evaluator, holders: dict[str, int]) -> dict[str, str]:
    """A neighbour that goes with the other words is best, then a near one, then a common one."""
    doubtful = [word for word, n in holders.items() if n <= _RARE and _can_be_misspelt(word)]
    context = _holding_all(evaluator, [word for word in holders if word not in doubtful])
    corrections = {}
    for word in doubtful[:_MOST_CORRECTIONS]:
        merits = {}
        for other, edits in _neighbours(evaluator, word):
            found = evaluator.postings(Word(None, other))
            if len(found.docs) > _FAR_COMMONER * holders[word]:
                fits = len(found.within(context).docs) > 0
                merits[other] = fits, -edits, math.log(len(found.docs)) + (other[0] == word[0])
        if merits:
            corrections[word] = max(merits, key=merits.__getitem__)
    return corrections


def _for_one_real_word(evaluator: Evaluator, typed: list[str]) -> dict[str, str]:
    """In "jane austin" each word is known, and only their company shows the slip."""
    if not 2 <= len(typed) <= _MOST_CORRECTIONS:
        return {}
    gains = {}
    for word in filter(_can_be_misspelt, typed):
        rest = [other for other in typed if other != word]
        for other, edits in _neighbours(evaluator, word):
            if edits == 1:
                gains[word, other] = len(_holding_all(evaluator, [*rest, other]))
    best = max(gains, key=gains.__getitem__, default=None)
    needed = _FAR_MORE_MATCHES * max(1, len(_holding_all(evaluator, typed)))
    return dict([best]) if best and gains[best] >= needed else {}


def _holding_all(evaluator: Evaluator, words: list[str]) -> Ints:
    return evaluator.run(query.And([Word(None, word) for word in words])).docs


def _can_be_misspelt(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and not is_unspaced(word)


def _neighbours(evaluator: Evaluator, word: str) -> list[tuple[str, int]]:
    """The nearest words first, and of those the commonest. A swap of two letters is one edit."""
    uses: Counter[tuple[str, int]] = Counter()
    for segment in evaluator.index.segments:
        near = segment.fuzzy_matcher.within(word, 2 if len(word) > 4 else 1, OSA.distance)
        counts = segment.uses(np.array(list(near), np.intp)).tolist()
        for (number, edits), count in zip(near.items(), counts, strict=True):
            if edits:
                uses[segment.words[number], edits] += count
    ranked = sorted(uses, key=lambda item: (item[1], -uses[item], item[0]))
    live = (item for item in ranked if evaluator.index.has_word(item[0], DEFAULT_FIELDS))
    return list(islice(live, _CANDIDATES))
