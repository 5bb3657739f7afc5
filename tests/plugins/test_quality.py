"""Tests each algorithm's NMI against a floor, which it must miss with a feature switched off.

Each floor is also tested from the other side: with a feature of the algorithm switched off, the
NMI must fall below it. The corpora are loaded and scored as in `benchmarks.clustering`.

A figure is the mean of several seeds. A floor is a few standard errors of that mean away from the
figures on both sides, since rounding that differs between machines can change a run's result.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from unittest.mock import patch

import numpy as np
import pytest

from benchmarks.clustering.contenders import top_topics
from benchmarks.corpora import load_dataset
from catalog.evaluation.measures import nmi
from catalog.plugin import best_kmeans
from catalog.plugin.registry import make_algorithm
from catalog_semantic import Semantic

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Floor:
    algorithm: str
    nmi: float
    seeds: int
    without: Mapping[str, Settings | Callable[[], AbstractContextManager]]
    """For each feature, the settings or the patch that switch it off."""
    settings: Settings = field(default_factory=dict)


def no_merging():
    """The hybrid makes k clusters at once, instead of merging 2k."""

    def plain_kmeans(vectors, weights, k, rng, starts):
        return np.where(weights > 0, best_kmeans(vectors, k, rng, starts)[0], -1)

    return patch("catalog_plugins.hybrid.merged_kmeans", plain_kmeans)


def no_factorisation():
    return patch("catalog_plugins.nmf.factorise")


ONE_PASS = {"nucleus": 10**6, "rounds": 1}
"""A nucleus this large leaves `profile` only its last cut-off."""

FLOORS = {
    "stackoverflow": [
        Floor("hybrid", 0.73, 3, {"word mixture": {"rounds": 0}, "anchor": {"anchor": 0}}),
        Floor("kmeans", 0.687, 30, {"SVD": {"reduction": "none"}, "iterations": {"rounds": 1}}),
        Floor("bisecting", 0.635, 5, {"refinement": {"refine": 0}}),
        Floor("nmf", 0.675, 10, {"k-means start": {"start": "random"}}),
        Floor("nmf", 0.7, 12, {"weighting": {"weighted": False}}, {"weighted": True}),
        Floor("nmf", 0.635, 5, {"factorisation": no_factorisation}, {"start": "svd"}),
        Floor("itemset", 0.67, 1, {"reassignment": {"settle": 0}, "cosine": {"merging": "score"}}),
    ],
    "reuters": [
        Floor("hybrid", 0.595, 15, {"merging": no_merging}),
        Floor("bisecting", 0.532, 40, {"trials": {"trials": 1}}),
    ],
    "20newsgroups": [
        Floor("hybrid", 0.675, 3, {"word mixture": {"rounds": 0}}),
        Floor("profile", 0.58, 3, {"iterations": ONE_PASS}),
    ],
}


def mean_nmi(algorithm, corpus, classes, seeds):
    k = int(classes.max()) + 1
    return fmean(nmi(classes, top_topics(algorithm, corpus, k, seed)[0]) for seed in range(seeds))


# One test for each corpus, so that only one of pytest-xdist's workers loads it.
@pytest.mark.parametrize("name", FLOORS)
def test_each_floor_is_met_and_is_missed_without_each_feature(name, data, subtests):
    with load_dataset(name, data) as dataset:

        @cache
        def prepared(preparation):
            return dataset.corpus(preparation), dataset.classes(preparation)

        def score(floor, **settings):
            algorithm, preparation = make_algorithm(floor.algorithm, {**floor.settings, **settings})
            return mean_nmi(algorithm, *prepared(preparation), floor.seeds)

        for floor in FLOORS[name]:
            with subtests.test(floor.algorithm, **floor.settings):
                assert score(floor) > floor.nmi
            for feature, switch in floor.without.items():
                with subtests.test(f"{floor.algorithm} without {feature}"):
                    if callable(switch):
                        with switch():
                            assert score(floor) < floor.nmi
                    else:
                        assert score(floor, **switch) < floor.nmi


@pytest.mark.usefixtures("model")
def test_the_semantic_floor_is_met_and_is_missed_without_embeddings(data, tmp_path):
    """On a sample, since embedding all the titles would take too long."""
    floor, seeds = 0.755, 5
    with load_dataset("1,000 questions", data) as dataset:
        corpus, classes = dataset.corpus(), dataset.classes()
        # An empty cache, so that the encoder is run and tested too.
        corpus = replace(corpus, collection=replace(corpus.collection, cache=tmp_path))
        assert mean_nmi(Semantic(), corpus, classes, seeds) > floor
        zeros = np.zeros((len(corpus), 1), np.float32)
        with patch("catalog_semantic.embeddings.embed", return_value=zeros):
            assert mean_nmi(Semantic(), corpus, classes, seeds) < floor
