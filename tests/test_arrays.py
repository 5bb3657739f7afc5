"""Tests of array files, sorted string tables, top-k selection and row batching."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.support.array_file import load_arrays, save_arrays
from catalog.support.arrays import offsets, row_batches, top_k
from catalog.support.strings import SortedStrings


@given(st.sets(st.text("ab茶é", max_size=12)), st.text("ab茶é", max_size=12))
def test_sorted_strings_search_like_a_list(strings, wanted):
    ordered = sorted(strings)
    table = SortedStrings(dict(SortedStrings.pack("s", ordered)), "s")
    assert list(table) == ordered
    assert table.find(wanted) == (ordered.index(wanted) if wanted in strings else None)
    starting = [string for string in ordered if string.startswith(wanted[:2])]
    assert [table[i] for i in table.starting_with(wanted[:2])] == starting


@given(st.integers(0, 99), st.integers(0, 500), st.integers(0, 30))
def test_top_k_is_the_start_of_a_stable_sort(seed, size, count):
    scores = np.random.default_rng(seed).integers(0, 40, size)
    expected = sorted(range(size), key=lambda i: -scores[i])[:count]
    assert top_k(scores, count).tolist() == expected


@given(st.lists(st.integers(0, 9), max_size=20), st.integers(1, 30))
def test_row_batches_hold_each_row_once_and_stop_at_the_row_that_fills_them(lengths, entries):
    runs = row_batches(offsets(np.array(lengths, int)), entries)
    assert [row for run in runs for row in run] == list(range(len(lengths)))
    assert all(sum(lengths[run.start : run.stop][:-1]) <= entries for run in runs)


def test_parts_under_one_name_are_one_array(tmp_path):
    save_arrays(tmp_path / "f", [("a", np.array([1, 2], np.int32)), ("a", np.array([3], np.int64))])
    assert load_arrays(tmp_path / "f")["a"].tolist() == [1, 2, 3]


def test_a_file_gives_its_arrays_back_and_a_truncated_one_is_refused(tmp_path):
    arrays = {"a": np.arange(5, dtype=np.int16), "empty": np.zeros(0), "b": np.ones(99, bool)}
    save_arrays(tmp_path / "whole", arrays.items())
    np.testing.assert_equal(load_arrays(tmp_path / "whole"), arrays)
    (tmp_path / "cut").write_bytes((tmp_path / "whole").read_bytes()[:-3])
    with pytest.raises(ValueError):
        load_arrays(tmp_path / "cut")
