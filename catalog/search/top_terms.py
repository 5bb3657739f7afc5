"""Extracts a record's top-weighted terms, for feedback, similar records and explanations."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from whoosh import query

from catalog.analysis.words import is_unspaced
from catalog.index import bm25
from catalog.index.index import Index
from catalog.index.queries import Word

_FIELDS = ("title", "subject", "abstract", "text")
_WORDS_READ = 1000


def top_terms(index: Index, doc: int) -> dict[str, float]:
    """Each content word with its BM25F weight in the doc. One word represents each stem."""
    segment, local_doc = index.segment_of(doc)
    frequencies: defaultdict[int, float] = defaultdict(float)
    representatives: dict[int, int] = {}
    for field in map(segment.fields.__getitem__, _FIELDS):
        if field.lengths[local_doc]:
            words = segment.word_of_form[field.forms_of(local_doc)[:_WORDS_READ]]
            words = words[(words > 0) & ~segment.is_stop_word[words]]
            weight = float(field.occurrence_weights(np.array([local_doc]))[0])
            stem_ids = segment.stem_of_word[words]
            for word, stem_id in zip(words.tolist(), stem_ids.tolist(), strict=True):
                frequencies[stem_id] += weight
                representatives.setdefault(stem_id, word)

    found = {}
    largest = index.segments[0]
    for stem_id, frequency in frequencies.items():
        word = segment.words[representatives[stem_id]]
        if word[0].isalpha() and (len(word) > 1 or is_unspaced(word)):
            # The largest segment is a fair sample for how rare a word is.
            in_largest = (
                stem_id if segment is largest else largest.stems.find(segment.stems[stem_id]) or 0
            )
            doc_freq = int(
                largest.posting_starts[in_largest + 1] - largest.posting_starts[in_largest]
            )
            found[word] = bm25.idf(doc_freq, len(largest)) * frequency / (frequency + bm25.K1)
    return found


def top_k_terms(weights: Mapping[str, float], count: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count])


def weighted_query(weights: Mapping[str, float]) -> query.Query:
    """A query for any of the words, each boosted by its weight."""
    return query.Or([Word(None, word, boost=weight) for word, weight in weights.items()])
