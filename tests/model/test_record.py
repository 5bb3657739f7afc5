"""Tests of shortening text to its opening words, and that export stamps stay stable."""

import pytest

from catalog.model.record import Record, opening
from catalog.model.stamps import stamp_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" " * 100 + "Salt\nroads", "Salt roads"),
        ("Salt roads of the Sahara", "Salt roads…"),
        ("山村茶叶" * 5, "山村茶叶" * 3),
    ],
)
def test_an_opening_is_cut_between_words_if_it_can_be(text, expected):
    assert opening(text, 12) == expected


def test_the_stamps_in_old_exports_stay_valid():
    untitled = Record(id="r7", abstract="The state-of-the-art of bees. " * 9, year=1990)
    assert stamp_of(untitled) == "r7-47bf303644"
