"""The words that say most about a record. Feedback, similar records and explanations use them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from catalog.analysis.words import is_unspaced
from catalog.index import bm25
from catalog.index.index import Index

_FIELDS = ("title", "subject", "abstract", "text")
_WORDS_READ = 1000


def top_terms(index: Index, doc: int) -> dict[str, float]:
    """Each content word with its BM25F weight in the doc. One word stands for each family."""
    segment, own = index.segment_of(doc)
    frequencies: defaultdict[int, float] = defaultdict(float)
    spokesmen: dict[int, int] = {}
    for field in map(segment.fields.__getitem__, _FIELDS):
        if field.lengths[own]:
            words = segment.word_of_form[field.forms_of(own)[:_WORDS_READ]]
            words = words[(words > 0) & ~segment.is_stop_word[words]]
            weight = float(field.occurrence_weights(np.array([own]))[0])
            families = segment.stem_of_word[words]
            for word, family in zip(words.tolist(), families.tolist(), strict=True):
                frequencies[family] += weight
                spokesmen.setdefault(family, word)

    found = {}
    largest = index.segments[0]
    for family, frequency in frequencies.items():
        word = segment.words[spokesmen[family]]
        if word[0].isalpha() and (len(word) > 1 or is_unspaced(word)):
            # The largest segment is a fair sample for how rare a word is.
            known = family if segment is largest else largest.stems.find(segment.stems[family]) or 0
            holders = int(largest.posting_starts[known + 1] - largest.posting_starts[known])
            found[word] = bm25.idf(holders, len(largest)) * frequency / (frequency + bm25.K1)
    return found


def heaviest(weights: Mapping[str, float], count: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count])
