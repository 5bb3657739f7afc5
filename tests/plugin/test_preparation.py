"""Tests the effect of the `Preparation` settings: term pruning, weighting and reduction."""

import numpy as np
import pytest

from catalog.errors import PluginError
from catalog.plugin import dense
from matrices import corpus_of, planted
from support import three_subjects

TABLE = planted()[0]


@pytest.mark.parametrize(
    ("local_weight", "ratio"), [("tf", 3), ("log", np.log(4) / np.log(2)), ("inverse", 0.75 / 0.5)]
)
def test_the_local_weight_of_three_uses_against_one(local_weight, ratio):
    thrice, once = corpus_of([[3, 1], [1, 1]], local_weight=local_weight).tfidf.toarray()[0]
    assert thrice / once == pytest.approx(ratio)


@pytest.mark.parametrize(
    ("settings", "kept"),
    [({}, [3, 480]), ({"min_records": 1}, [1, 2, 3, 480]), ({"max_share": 1}, [3, 480, 481])],
)
def test_rare_and_common_terms_are_stop_words(settings, kept):
    doc_freq = np.array([1, 2, 3, 480, 481])
    corpus = corpus_of(np.arange(600)[:, None] < doc_freq, **settings)
    assert doc_freq[corpus.columns].tolist() == kept


def test_a_tiny_collection_keeps_every_term():
    assert corpus_of([[1, 1], [1, 0]]).columns.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("settings", "width"),
    [
        ({}, 7),
        ({"dimensions": 12}, 12),
        ({"reduction": "random"}, 600),
        ({"reduction": "random", "dimensions": 12}, 12),
        ({"reduction": "top", "dimensions": 3}, 48),
        ({"reduction": "none"}, 48),
    ],
)
def test_the_users_reduction_overrides_the_algorithms(settings, width):
    vectors = dense(corpus_of(TABLE, **settings).vectors(7))
    assert vectors.shape == (120, width)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_top_keeps_that_many_terms_and_leaves_the_svd_alone():
    corpus = corpus_of(TABLE, reduction="top", dimensions=3)
    assert np.diff(corpus.weights.indptr).max() == 3
    assert (corpus.reduced(7) == corpus_of(TABLE).reduced(7)).all()


def test_random_projection_keeps_cosines():
    corpus = corpus_of(TABLE, reduction="random")
    errors = corpus.reduced() @ corpus.reduced().T - (corpus.tfidf @ corpus.tfidf.T).toarray()
    assert np.abs(errors).mean() < 0.05


def test_a_catalog_takes_the_settings_and_refuses_a_wrong_one(library):
    library.add(three_subjects(), cluster=False)
    topics = library.cluster("kmeans", 3, settings={"reduction": "random", "local_weight": "tf"})
    assert [topic.size for topic in topics] == [12, 12, 12]
    with pytest.raises(PluginError, match="one of svd, random, top, none"):
        library.cluster("kmeans", settings={"reduction": "pca"})
