"""Respells a query with the catalog's own words, for "did you mean"."""

import math
from collections import Counter

import numpy as np
from rapidfuzz.distance import OSA
from whoosh import query

from catalog.index.evaluator import Evaluator
from catalog.index.queries import Word, wanted_leaves
from catalog.index.words import is_unspaced, tokens

_MOST_CORRECTIONS = 5
_CANDIDATES = 12
_RARE = 2
_FAR_COMMONER = 30


def respell(evaluator: Evaluator, text: str, tree: query.Query) -> str | None:
    """The query with its unknown words replaced, or None if none can be."""
    leaves = [leaf for leaf in wanted_leaves(tree) if isinstance(leaf, Word | query.Phrase)]
    typed = [word for leaf in leaves for word in getattr(leaf, "words", None) or [leaf.text]]
    holders = {word: evaluator.postings(Word(None, word)).docs for word in typed}
    doubtful = [w for w, docs in holders.items() if len(docs) <= _RARE and _can_be_misspelt(w)]
    others = query.And([Word(None, word) for word in holders if word not in doubtful])
    context = evaluator.run(others).docs

    corrections = {}
    for word in doubtful[:_MOST_CORRECTIONS]:
        options = []
        for other, edits in _neighbours(evaluator, word):
            found = evaluator.postings(Word(None, other))
            if len(found.docs) > _FAR_COMMONER * len(holders[word]):
                fits = len(found.within(context).docs) > 0
                options.append(
                    (fits, -edits, math.log(len(found.docs)) + (other[0] == word[0]), other)
                )
        if options:
            corrections[word] = max(options, key=lambda option: option[:3])[3]

    for word, start, end in reversed(list(tokens(text))):
        if word in corrections and not text[end:].startswith(":"):
            text = text[:start] + corrections[word] + text[end:]
    return text if corrections else None


def _can_be_misspelt(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and not is_unspaced(word)


def _neighbours(evaluator: Evaluator, word: str) -> list[tuple[str, int]]:
    """The nearest words first, and of those the commonest. A swap of two letters is one edit."""
    uses: Counter[tuple[str, int]] = Counter()
    for segment in evaluator.index.segments:
        near = segment.near_words.within(word, 2 if len(word) > 4 else 1, OSA.distance)
        counts = segment.uses(np.array(list(near), np.intp)).tolist()
        uses.update(
            {
                (segment.words[n], near[n]): count
                for n, count in zip(near, counts, strict=True)
                if near[n]
            }
        )
    return sorted(uses, key=lambda item: (item[1], -uses[item], item[0]))[:_CANDIDATES]
