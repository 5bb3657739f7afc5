"""Runs and times the catalog's algorithms and other libraries' on the same tf-idf matrix."""

import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from catalog.plugin import Algorithm, Cluster, Corpus, Ints, Matrix, Preparation
from catalog.plugin.registry import make_algorithm
from catalog.support.progress import silent
from catalog.topics.building.grower import Grower


def top_topics(algorithm: Algorithm, corpus: Corpus, k: int, seed: int) -> tuple[Ints, float]:
    """Each row's top topic in the catalog's tree, Unsorted being one, and `split`'s seconds."""
    seconds = []

    def split(corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        start = time.perf_counter()
        answer = algorithm.split(corpus, k, rng)
        seconds.append(time.perf_counter() - start)
        return answer

    labels = np.full(len(corpus), -1)
    # The catalog builds trees on one thread.
    with threadpool_limits(1, "blas"):
        root = Grower(corpus, split, 1, seed, silent).grow(k)
    for label, topic in enumerate(root.children):
        labels[topic.rows] = label
    return labels, sum(seconds)


@dataclass(frozen=True)
class Ours:
    """One of the catalog's algorithms, with settings."""

    algorithm: str
    settings: Mapping[str, object] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"`{self.algorithm}`"

    @property
    def preparation(self) -> Preparation:
        return make_algorithm(self.algorithm, self.settings)[1]

    def run(self, corpus: Corpus, k: int, seed: int) -> tuple[Ints, float]:
        return top_topics(make_algorithm(self.algorithm, self.settings)[0], corpus, k, seed)


@dataclass(frozen=True)
class Peer:
    """Another library's estimator, with scikit-learn's interface."""

    name: str
    make: Callable[[int, int], Any]
    """An estimator, from k and a seed."""
    matrix: Callable[[Corpus], Matrix] = lambda corpus: corpus.tfidf
    preparation: Preparation = field(default_factory=Preparation)

    def run(self, corpus: Corpus, k: int, seed: int) -> tuple[Ints, float]:
        """The faster of a run with all threads and one with one, which wins on a busy machine."""
        threaded = self._fit(corpus, k, seed)
        with threadpool_limits(1):
            return min(threaded, self._fit(corpus, k, seed), key=lambda run: run[1])

    def _fit(self, corpus: Corpus, k: int, seed: int) -> tuple[Ints, float]:
        """A factorisation has no `fit_predict`: there a row's label is its greatest weight."""
        estimator, matrix = self.make(k, seed), self.matrix(corpus).copy()
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            if hasattr(estimator, "fit_predict"):
                labels = estimator.fit_predict(matrix)
            else:
                labels = estimator.fit_transform(matrix).argmax(axis=1)
        return labels, time.perf_counter() - start


Contender = Ours | Peer
