"""Tests `Corpus`: subsets, rows without terms, read-only matrices and cached reductions."""

import numpy as np
import pytest

from matrices import corpus_of, planted

TABLE = planted()[0]


def test_a_subset_is_weighted_afresh():
    whole = corpus_of(planted(noise=0)[0])
    part = whole.subset(np.arange(30, 90)).subset(np.arange(30))
    assert part.rows.tolist() == list(range(30, 60))
    assert part.terms == tuple(f"term{column}" for column in range(12, 24))
    assert (part.tfidf != corpus_of(planted(noise=0)[0][30:60]).tfidf).nnz == 0


def test_rows_without_terms_are_not_filled():
    corpus = corpus_of([[1, 0], [0, 0], [0, 2]])
    assert corpus.filled.tolist() == [0, 2]
    assert corpus.labels_of_all(np.array([5, 7])).tolist() == [5, -1, 7]
    assert np.linalg.norm(corpus.reduced(), axis=1) == pytest.approx([1, 0, 1])


def test_nothing_can_be_written_to():
    corpus = corpus_of(TABLE, reduction="top", dimensions=3)
    for array in corpus.counts.data, corpus.tfidf.indices, corpus.weights.data, corpus.reduced(5):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_a_reduction_is_made_once():
    corpus = corpus_of(TABLE)
    assert corpus.reduced(5) is corpus.reduced(5) is corpus.vectors(5)
    assert corpus.reduced(6).shape == (120, 6)
    assert corpus.subset(np.arange(50)).reduced(5).shape == (50, 5)
