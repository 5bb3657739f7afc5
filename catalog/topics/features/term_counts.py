"""Reads the index as a term-document matrix, so that text is analysed only once."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import sparse

from catalog.index.facets import FacetColumn
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.numerics.vectors import Matrix, heaviest_terms
from catalog.parallel import map_in_threads
from catalog.plugin.preparation import Preparation
from catalog.support.arrays import Ints, offsets
from catalog.topics.features.segment_text import SegmentText
from catalog.topics.features.sentences import Sentences

_TERMS_ALWAYS_KEPT = 30
_LONG_TEXT_FACTOR = 6
"""A text is long if it has this many times the median number of terms."""
_DOCS_AT_ONCE = 20_000
_WORDS_READ = 3000
"""How many words of each field are read. The start of a long text is enough to place it."""


@dataclass(frozen=True, eq=False)
class TermCounts:
    """Rows are in an order that depends on their content alone, not on the order of import."""

    counts: Matrix
    docs: Ints
    """The doc of each row."""
    word_of_column: Ints
    """Each column's commonest word."""


def count_terms(text: SegmentText, preparation: Preparation) -> TermCounts:
    segment = text.segment
    usable = text.is_content if preparation.stop_list else text.is_meaningful
    all_words = np.arange(len(segment.words))
    uses = np.sum([segment.fields[name].occurrences(all_words) for name in TOPIC_WEIGHTS], axis=0)
    by_use = np.flatnonzero(usable & (uses > 0))
    by_use = by_use[np.argsort(-uses[by_use], kind="stable")]

    groups = segment.stem_of_word if preparation.stemming else all_words
    _, firsts, columns = np.unique(groups[by_use], return_index=True, return_inverse=True)
    column_of_word = np.full(len(segment.words), -1, np.int32)
    column_of_word[by_use] = columns

    column_of_form = column_of_word[segment.word_of_form]
    sentences, acronyms = text.sentences, text.acronyms  # Before the threads race to make them.

    def counts_of(docs: Ints) -> Matrix:
        by_field = (
            _field_counts(text, name, sentences[name], docs, column_of_form, len(firsts))
            for name in TOPIC_WEIGHTS
        )
        return _with_acronyms_expanded(reduce(operator.add, by_field), acronyms, column_of_word)

    blocks = np.array_split(np.arange(len(segment)), 1 + len(segment) // _DOCS_AT_ONCE)
    counts = _trimmed(sparse.vstack(list(map_in_threads(counts_of, blocks)), format="csr"))
    fingerprints = counts @ np.random.default_rng(0).random(len(firsts))
    docs = np.argsort(fingerprints, kind="stable")
    return TermCounts(counts[docs], docs, by_use[firsts])


def facet_matrix(column: FacetColumn, docs: Ints) -> Matrix:
    """These docs × the facet's values: 1 where the doc has the value."""
    entries = np.ones(len(column.values), np.float32), column.values, column.starts
    return sparse.csr_array(entries, shape=(len(column.starts) - 1, len(column.keys)))[docs]


def _with_acronyms_expanded(
    counts: Matrix, expansions: Mapping[int, Sequence[int]], column_of_word: Ints
) -> Matrix:
    """The counts with each acronym's added to the words that it stands for."""
    pairs = [(short, word) for short, long_form in expansions.items() for word in long_form]
    columns = column_of_word[np.array(pairs, np.intp).reshape(-1, 2)]
    shorts, longs = columns[(columns >= 0).all(axis=1)].T
    if not len(shorts):
        return counts
    shape = counts.shape[1], counts.shape[1]
    expansion = sparse.csr_array((np.ones(len(shorts), np.float32), (shorts, longs)), shape=shape)
    added: Matrix = counts @ expansion
    added.sort_indices()
    return sparse.csr_array(counts + added)


def _trimmed(counts: Matrix) -> Matrix:
    """Keep only the commonest terms of each text that is far longer than the others.

    Long texts would otherwise find each other by all the ordinary words that short ones lack.
    """
    sizes = np.diff(counts.indptr)
    most = max(_TERMS_ALWAYS_KEPT, int(_LONG_TEXT_FACTOR * np.median(sizes)))
    is_long = sizes > most
    if not is_long.any():
        return counts
    stacked: Matrix = sparse.vstack(
        [counts[~is_long], heaviest_terms(counts[is_long], most)], format="csr"
    )
    return stacked[np.argsort(np.argsort(is_long, kind="stable"))]


def _field_counts(
    text: SegmentText, name: str, sentences: Sentences, docs: Ints, column_of_form: Ints, width: int
) -> Matrix:
    positions, sizes = text.opening_positions(name, docs, _WORDS_READ)
    forms = text.segment.fields[name].forms[positions]
    columns = column_of_form[forms]
    kept = columns >= 0
    if name == "subject":
        # "(Fictitious character)" only says which Holmes is meant.
        kept &= ~text.punctuation.bracket[forms]
    data = sentences.opening_weights(docs, sizes)[kept].astype(np.float32) * TOPIC_WEIGHTS[name]
    arrays = data, columns[kept], offsets(kept)[offsets(sizes)]
    # The way round by columns is two counting sorts, which beats sorting each row.
    by_column = sparse.csr_array(arrays, shape=(len(sizes), width)).tocsc()
    by_column.sum_duplicates()
    if name == "subject":
        # "Fiction" after each of five headings is a rule of cataloguing, not an emphasis.
        by_column.data[:] = TOPIC_WEIGHTS[name]
    return by_column.tocsr()
