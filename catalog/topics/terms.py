"""Reads the index as a term-document matrix, so that text is analysed only once."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import sparse

from catalog.arrays import Ints, Mask, offsets, spans
from catalog.index.segment import FieldText, Segment
from catalog.index.words import is_unspaced, words
from catalog.plugin.preparation import Preparation
from catalog.plugin.vectors import Matrix

FIELD_WEIGHTS = {"title": 2, "subject": 2, "abstract": 1, "text": 1, "other": 1}
"""The fields that say what a record is about, and how many times a word in each counts."""

_WORDS_READ = 3000
"""Of each field. The start of a long text is enough to place it."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Rows are in an order that depends on their content alone, not on the order of import."""

    counts: Matrix
    docs: Ints
    """The doc of each row."""
    column_of_word: Ints
    """-1 for a word that is no term."""
    word_of_column: Ints
    """Each column's commonest word."""


def read_terms(segment: Segment, preparation: Preparation, stop_words: Iterable[str]) -> Terms:
    usable = content_words(segment, stop_words)
    if not preparation.stop_list:
        usable |= segment.is_function_word
    all_words = np.arange(len(segment.words))
    uses = np.sum([segment.fields[name].occurrences(all_words) for name in FIELD_WEIGHTS], axis=0)
    by_use = np.flatnonzero(usable & (uses > 0))
    by_use = by_use[np.argsort(-uses[by_use], kind="stable")]

    groups = segment.family_of_word if preparation.stemming else all_words
    _, firsts, columns = np.unique(groups[by_use], return_index=True, return_inverse=True)
    column_of_word = np.full(len(segment.words), -1, np.int32)
    column_of_word[by_use] = columns

    column_of_form = column_of_word[segment.word_of_form]
    by_field = (
        _field_counts(segment.fields[name], column_of_form, len(firsts), weight)
        for name, weight in FIELD_WEIGHTS.items()
    )
    counts: Matrix = reduce(operator.add, by_field)
    fingerprints = counts @ np.random.default_rng(0).random(len(firsts))
    docs = np.argsort(fingerprints, kind="stable")
    return Terms(counts[docs], docs, column_of_word, by_use[firsts])


def content_words(segment: Segment, stop_words: Iterable[str]) -> Mask:
    """Which words can carry a topic: not function words, numbers, lone letters or the owner's."""
    usable = np.fromiter(map(_has_substance, segment.words), bool, len(segment.words))
    for word in words(" ".join(stop_words)):
        usable[segment.members(segment.families(word))] = False
    usable[segment.is_function_word] = False
    return usable


def _has_substance(word: str) -> bool:
    if len(word) < 2:
        return is_unspaced(word)
    return not word[0].isdigit() or word in ("2d", "3d")


def opening_places(text: FieldText, docs: Ints, length: int) -> tuple[Ints, Ints]:
    """The places of each doc's first `length` forms, and how many each doc has."""
    sizes = np.minimum(text.starts[docs + 1] - text.starts[docs], length)
    return spans(text.starts[docs], sizes), sizes


def _field_counts(text: FieldText, column_of_form: Ints, width: int, weight: float) -> Matrix:
    places, sizes = opening_places(text, np.arange(len(text.lengths)), _WORDS_READ)
    columns = column_of_form[text.forms[places]]
    kept = columns >= 0
    starts = offsets(kept)[offsets(sizes)]
    data = np.full(starts[-1], weight, np.float32)
    # The way round by columns is two counting sorts, which beats sorting each row.
    by_column = sparse.csr_array((data, columns[kept], starts), shape=(len(sizes), width)).tocsc()
    by_column.sum_duplicates()
    return by_column.tocsr()
