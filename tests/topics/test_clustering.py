"""Tests `Assignments`, and how a `Clustering` converts between topic numbers and positions."""

import numpy as np

from catalog.model.topics import TopicRow
from catalog.topics.assignments import Assignments
from catalog.topics.clustering import Clustering

TOPICS = [
    TopicRow(-1, 0, "root", ""),
    TopicRow(0, 30, "topic", "Insects"),
    TopicRow(1, 20, "topic", "Bees"),
    TopicRow(1, 40, "topic", "Ants"),
    TopicRow(0, 10, "unsorted", "Unsorted"),
]


def clustering(*rows):
    return Clustering(TOPICS, Assignments.from_rows(rows))


def test_sorted_unique_orders_by_record_then_leaf_and_drops_repeats():
    assignments = Assignments.from_rows([(2, 40, 1), (1, 40, 0), (2, 40, 1), (1, 20, 1)])
    assert list(assignments.sorted_unique().rows()) == [(1, 20, 1), (1, 40, 0), (2, 40, 1)]
    assert len(Assignments.empty().sorted_unique()) == 0


def test_a_leaf_that_is_not_in_the_tree_has_no_position():
    tree = clustering((1, 40, 1), (2, 25, 1), (3, 99, 1))
    assert tree.assignments.leaf_positions(tree.numbers).tolist() == [3, -1, -1]


def test_a_record_with_no_primary_leaf_in_the_tree_has_no_effective_assignment():
    tree = clustering((1, 20, 1), (1, 40, 0), (2, 99, 1), (2, 40, 0), (3, 30, 1))
    assert list(tree.effective.rows()) == [(1, 20, 1), (1, 40, 0)]
    assert tree.primary_positions.tolist() == [2]


def test_renumbering_keeps_each_record_at_its_position():
    tree = clustering((1, 20, 1), (2, 10, 1)).renumbered([0, 10, 40, 20, 30])
    assert list(tree.assignments.rows()) == [(1, 40, 1), (2, 30, 1)]


def test_reassigning_a_record_drops_its_secondary_memberships():
    tree = clustering((1, 20, 1), (1, 40, 0), (2, 40, 1))
    moved = tree.reassigned(Assignments.of(np.array([1]), 10))
    assert list(moved.assignments.rows()) == [(2, 40, 1), (1, 10, 1)]
