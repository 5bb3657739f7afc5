"""Tests the row-vector operations, the truncated SVD and random projection."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.numerics.vectors import random_directions
from catalog.plugin import (
    dense,
    group_sums,
    heaviest_terms,
    presence,
    sample_rows,
    truncated_svd,
    unit_rows,
)
from matrices import count_tables, matrix_of, planted, rng

forms = st.sampled_from([np.asarray, matrix_of])


@given(count_tables, forms)
def test_unit_rows_keep_their_direction_and_zeros_stay(table, form):
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    assert dense(unit_rows(form(table))) == pytest.approx(table / np.maximum(lengths, 1e-9), 1e-5)


@given(count_tables, st.integers(1, 6))
def test_the_heaviest_terms_are_each_rows_greatest_entries(table, count):
    kept = heaviest_terms(matrix_of(table), count).toarray()
    assert ((kept == table) | (kept == 0)).all()
    assert kept.sum(axis=1).tolist() == np.sort(table)[:, -count:].sum(axis=1).tolist()
    assert (presence(matrix_of(table), count).toarray() == (kept > 0)).all()


@given(count_tables, forms)
def test_group_sums_leave_out_negative_labels(table, form):
    labels = rng().integers(-1, 3, len(table))
    expected = [table[labels == group].sum(axis=0).tolist() for group in range(3)]
    assert group_sums(form(table), labels, 3).tolist() == expected


def test_a_sample_is_of_different_rows_in_order():
    rows = np.arange(100)
    sample = sample_rows(rows, 60, rng())
    assert len(sample) == 60
    assert (np.diff(sample) > 0).all()
    assert sample_rows(rows, 100, rng()) is rows


def test_the_truncated_svd_agrees_with_the_exact_one():
    table = planted()[0]
    _, exact, exact_right = np.linalg.svd(table)
    values, right = truncated_svd(matrix_of(table), 4, rng())
    assert values == pytest.approx(exact[:4], rel=1e-3)
    assert np.linalg.norm(exact_right[:4] @ right, axis=0) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("table", "rank"), [(np.ones((9, 6)), 1), (np.zeros((9, 6)), 0)])
def test_the_svd_has_no_more_dimensions_than_the_matrix(table, rank):
    assert truncated_svd(matrix_of(table), 4, rng())[1].shape == (6, rank)


def test_random_directions_have_the_published_probabilities():
    values, counts = np.unique(random_directions(500, 600, rng()), return_counts=True)
    assert values == pytest.approx([-(3**0.5), 0, 3**0.5])
    assert counts / counts.sum() == pytest.approx([1 / 6, 2 / 3, 1 / 6], abs=0.005)
