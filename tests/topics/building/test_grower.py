"""Tests how `Grower` turns an algorithm's flat, nested or overlapping clusters into a tree."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from catalog.plugin import Cluster, Corpus, clusters_of
from catalog.plugin.corpus import Collection
from catalog.support.progress import silent
from catalog.topics.building.cluster_count import leaf_limit
from catalog.topics.building.grower import Grower


def grow(rows, split, k=4, depth=8):
    counts = sparse.random_array((rows, 30), density=0.2, rng=0, dtype=np.float32).tocsr()
    corpus = Corpus(Collection(counts, [f"w{n}" for n in range(30)], None, None), np.arange(rows))
    return Grower(corpus, split, depth, 0, silent).grow(k)


def returning(*clusters):
    return lambda corpus, k, rng: list(clusters)


def evenly(corpus, k, rng):
    return clusters_of(np.arange(len(corpus)) % k)


def halves(rows):
    middle = len(rows) // 2
    return Cluster(rows, [halves(rows[:middle]), halves(rows[middle:])] if middle else ())


def sizes(node):
    return [len(child.rows) for child in node.children]


def test_a_flat_algorithm_is_run_again_until_the_leaves_are_small():
    leaves = [node for node in grow(2000, evenly).walk() if not node.children]
    assert max(len(leaf.rows) for leaf in leaves) <= leaf_limit(2000)


def test_growth_stops_at_the_given_depth():
    assert not any(child.children for child in grow(2000, evenly, depth=1).children)


def test_rows_left_out_are_unsorted():
    root = grow(10, returning(Cluster([0, 1, 2]), Cluster([]), Cluster(range(5, 10))))
    assert sizes(root) == [3, 5, 2]
    assert (root.children[-1].kind, root.children[-1].rows.tolist()) == ("unsorted", [3, 4])


@pytest.mark.parametrize(("scores", "primary"), [(None, 0), ([0.9, 0.1], 1), ([0.2, 0.1], 0)])
def test_a_shared_row_is_primary_where_it_scores_highest(scores, primary):
    first = Cluster([0, 1], scores=scores and [0.5, 0.5])
    root = grow(3, returning(first, Cluster([1, 2], scores=scores)))
    assert 1 in root.children[primary].rows
    assert root.children[1 - primary].secondary_rows.tolist() == [1]


def test_a_nesting_that_is_fit_to_browse_is_kept_with_a_general_leaf():
    nested = Cluster(range(20), [Cluster(range(5)), Cluster(range(5, 10)), Cluster(range(10, 16))])
    first = grow(30, returning(nested, Cluster(range(20, 30)))).children[0]
    assert sorted(sizes(first)) == [4, 5, 5, 6]
    assert first.children[-1].kind == "general"


def test_a_binary_tree_is_flattened_to_the_number_asked_for():
    root = grow(64, lambda corpus, k, rng: [halves(np.arange(len(corpus)))])
    assert sizes(root) == [16, 16, 16, 16, 0]
    assert not any(child.children for child in root.children)


def test_an_algorithm_that_cannot_split_leaves_one_large_topic():
    root = grow(500, lambda corpus, k, rng: [Cluster(np.arange(len(corpus)))])
    assert [len(node.rows) for node in root.walk()] == [500, 500, 0]


def at_random(rows, k, rng, levels=2):
    chosen = [rows[rng.random(len(rows)) < rng.random()] for _ in range(rng.integers(k + 1))]
    return [
        Cluster(
            members,
            at_random(members, 3, rng, levels - 1) if levels else (),
            rng.random(len(members)) if rng.random() < 0.5 else None,
        )
        for members in chosen
    ]


@given(st.integers(1, 300), st.integers(0, 1000))
def test_any_valid_clusters_give_each_row_one_primary_leaf_and_no_only_child(rows, seed):
    rng = np.random.default_rng(seed)
    root = grow(rows, lambda corpus, k, _: at_random(np.arange(len(corpus)), k, rng))
    for node in root.walk():
        assert not np.intersect1d(node.rows, node.secondary_rows).size
        if node.children:
            assert sorted(np.concatenate([c.rows for c in node.children])) == node.rows.tolist()
            assert node is root or len(node.children) > 1
