"""Tests reading a column of the records as ground-truth classes."""

import pytest

from catalog import CatalogError
from catalog.evaluation.classes import read_classes
from catalog.model.record import Record

RECORDS = [
    Record(title="A", year=1900, subjects=("Bees", "Ice"), columns={"Shelf": "North; East"}),
    Record(title="B", year=1950, subjects=("Ice",), columns={"shelf": "NORTH", "Date": "May"}),
    Record(title="C", subjects=("bees",)),
    Record(title="D", year=1900, columns={"Shelf": "East"}),
]


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        ("SHELF", [1, 1, -1, 0]),
        ("Year", [0, 1, -1, 0]),
        ("subjects", [0, 1, 0, -1]),
        ("Keywords", [0, 1, 0, -1]),
        ("date", [-1, 0, -1, -1]),
    ],
)
def test_a_records_class_is_the_first_value_of_its_cell(column, codes):
    assert read_classes(RECORDS, column).codes.tolist() == codes


@pytest.mark.parametrize("column", ["genre", "publisher", ""])
def test_an_unknown_or_empty_column_lists_those_that_have_values(column):
    with pytest.raises(CatalogError, match=r"columns are Date, Shelf, subjects, title, year\.$"):
        read_classes(RECORDS, column)
