"""Tests which results of an algorithm `check_clusters` accepts and which it refuses."""

import numpy as np
import pytest
from scipy import sparse

from catalog.plugin import Cluster, Corpus
from catalog.plugin.corpus import Collection
from catalog.plugin.validation import InvalidClustersError, check_clusters


def corpus_of(rows):
    counts = sparse.csr_array(np.ones((rows, 2), np.float32))
    return Corpus(Collection(counts, ["bee", "ice"], list, None), np.arange(rows))


def its_own_child():
    cluster = Cluster([0], children=[])
    cluster.children.append(cluster)
    return [cluster]


@pytest.mark.parametrize(
    "result",
    [
        [],
        (Cluster([]), Cluster(np.zeros(0))),
        [Cluster(range(4)), Cluster([3, 2])],
        [Cluster(np.array([1, 0], np.uint8), scores=[-1, 2.5], terms=(1,))],
        [Cluster([0, 1, 2], children=[Cluster([2]), Cluster([2, 0]), Cluster([])])],
    ],
)
def test_unusual_clusters_may_be_valid(result):
    assert check_clusters(result, corpus_of(4), k=2) is None


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "expected a list of Cluster"),
        (np.array([0, 0, 1, 1]), "expected a list of Cluster"),
        ([[0, 1], [2, 3]], "expected a list of Cluster"),
        ([Cluster([0]), Cluster([1]), Cluster([2])], "3 clusters when k was 2"),
        ([Cluster([4])], "outside the corpus's 4 rows"),
        ([Cluster([-1])], "outside the corpus's 4 rows"),
        ([Cluster([1, 1])], "a row twice"),
        ([Cluster([0.5])], "not a list of row numbers"),
        ([Cluster({0, 1})], "not a list of row numbers"),
        ([Cluster(np.array([True, False, True, False]))], "not a list of row numbers"),
        ([Cluster([0, 1], scores=[1])], "one finite score"),
        ([Cluster([0], scores=[np.nan])], "one finite score"),
        ([Cluster([0], scores=["1"])], "one finite score"),
        ([Cluster([0], terms=["bee"])], "not a list of column numbers"),
        ([Cluster([0], terms=None)], "not a list of column numbers"),
        ([Cluster([0], terms=[2])], "outside the corpus's 2 columns"),
        ([Cluster([0], children=[Cluster([1])])], "that its parent does not"),
        ([Cluster([0], children=[[0]])], "expected a list of Cluster"),
        (its_own_child(), "in the tree twice"),
    ],
)
def test_invalid_clusters_are_refused_with_the_cause(result, cause):
    with pytest.raises(InvalidClustersError, match=cause):
        check_clusters(result, corpus_of(4), k=2)


def test_a_fault_is_found_at_the_foot_of_a_dendrogram_deeper_than_the_stack():
    chain = Cluster([0, 0])
    for row in range(1, 1200):
        chain = Cluster(np.arange(row + 1), [chain, Cluster([row])])
    with pytest.raises(InvalidClustersError, match="a row twice"):
        check_clusters([chain], corpus_of(1200), k=2)
