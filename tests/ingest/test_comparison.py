"""Tests which titles and author names count as spelling variants of each other."""

import pytest

from catalog.ingest.linkage.comparison import have_same_author, is_spelling_variant
from catalog.ingest.linkage.keys import title_words
from catalog.model.record import Record


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("The Seawolf", "Sea-Wolf, The", True),
        ("Black Betty", "Black Beauty", True),
        ("Tides & moons of a marsh", "Tides and moons of the marsh", True),
        ("A history fo lighthouses", "A history of lighthouses", True),
        ("Principles of microeconomics", "Principles of macroeconomics", False),
        ("Æsop’s Fables", "Aesop's fables", True),
        ("L’Œuvre", "Oeuvre", True),
        ("Dune", "Dune Messiah", False),
        ("Little men", "Little women", False),
        ("Annual report 1990", "Annual report 1991", False),
        ("Collected papers, volume II", "Collected papers, volume III", False),
        ("Fifteenth annual report", "Sixteenth annual report", False),
        ("Vitamin A in mountain goats", "Vitamin E in mountain goats", False),
        ("Programming puzzles in C", "Programming puzzles in C#", False),
        ("山村茶叶贸易史第一卷", "山村茶叶贸易史第二卷", False),
    ],
)
def test_a_spelling_variant_is_told_from_another_title(one, other, expected):
    assert is_spelling_variant(title_words(one), title_words(other)) is expected


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Ilse Varga", True),
        ("Varga IM", True),
        ("Vagra, Ilse, 1901-1980", True),
        ("Varga, Otto", False),
        ("Okoro, Ilse", False),
        ("Anon.", None),
    ],
)
def test_an_author_is_known_in_any_spelling(other, expected):
    assert have_same_author(Record(authors=("Varga, Ilse",)), Record(authors=(other,))) is expected
