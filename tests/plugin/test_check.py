"""Tests that `check_algorithm` passes the built-in algorithms, and that each check can fail."""

import subprocess
import sys
from importlib.metadata import distribution
from types import SimpleNamespace

import numpy as np
import pytest

from catalog.plugin import Cluster, clusters_of
from catalog.plugin.check import CHECKS, ContractError, check_algorithm
from catalog.plugin.registry import GROUP

BUILT_IN = distribution("cluster-catalog").entry_points.select(group=GROUP)


@pytest.mark.parametrize("point", BUILT_IN, ids=lambda point: point.name)
def test_every_built_in_algorithm_keeps_the_contract(point):
    check_algorithm(point.load()())


def correct(corpus, k, rng):
    """Farthest-first seeds, and one pass to the nearest."""
    vectors = corpus.tfidf.toarray()
    cosines = np.linalg.matrix_power(vectors @ vectors.T, 3)
    cosines /= cosines.max(axis=1, keepdims=True).clip(1e-9)
    seeds = [0]
    while len(seeds) < k:
        seeds.append(cosines[seeds].max(axis=0).argmin())
    return clusters_of(cosines[seeds].argmax(axis=0))


def assigns_round_robin(corpus, k, rng):
    return clusters_of(np.arange(len(corpus)) % k)


def numbers_rows_as_the_collection_does(corpus, k, rng):
    return [Cluster(corpus.rows[cluster.members]) for cluster in correct(corpus, k, rng)]


def ignores_the_seed(corpus, k, rng):
    unseeded = np.random.default_rng()
    return [
        Cluster(c.members, scores=unseeded.random(len(c.members))) for c in correct(corpus, k, rng)
    ]


def replaces_the_weights(corpus, k, rng):
    corpus.tfidf.data = corpus.tfidf.data * 2
    return correct(corpus, k, rng)


def takes_each_rows_first_term(corpus, k, rng):
    for row in corpus.counts.toarray():
        row.nonzero()[0][0]
    return correct(corpus, k, rng)


def divides_by_the_spread(corpus, k, rng):
    if len(corpus) > 1 and corpus.counts.nnz:
        1 / float(np.ptp(corpus.counts.toarray(), axis=0).sum())
    return correct(corpus, k, rng)


def draws_k_distinct_seeds(corpus, k, rng):
    rng.choice(len(corpus), k, replace=False)
    return correct(corpus, k, rng)


def always_splits(corpus, k, rng):
    return correct(corpus, max(k, 2), rng)


FAULTS = {
    "planted_topics": assigns_round_robin,
    "subtree": numbers_rows_as_the_collection_does,
    "same_seed": ignores_the_seed,
    "read_only": replaces_the_weights,
    "empty_rows": takes_each_rows_first_term,
    "identical_rows": divides_by_the_spread,
    "few_rows": draws_k_distinct_seeds,
    "at_most_k": always_splits,
}


def test_the_algorithm_without_faults_passes():
    check_algorithm(SimpleNamespace(split=correct))


@pytest.mark.parametrize("check", CHECKS)
def test_each_check_catches_its_fault(check):
    with pytest.raises(ContractError) as raised:
        check_algorithm(SimpleNamespace(split=FAULTS[check]))
    failed = {line.split(":")[0] for line in str(raised.value).splitlines()}
    assert failed == ({check, "subtree"} if check == "planted_topics" else {check})


def test_the_suite_needs_no_test_runner():
    code = """if True:
        import sys
        sys.modules["pytest"] = None
        from catalog.plugin import check_algorithm
        from catalog_plugins.kmeans import KMeans
        check_algorithm(KMeans())
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
