"""Tests that words of deleted docs never show in spelling corrections, explanations or facets."""

import pytest

from support import three_subjects


@pytest.fixture
def catalog_with(library):
    """Adds these records first, among enough others that the segment outlasts their deletion."""

    def add(*rows):
        library.add([*rows, *three_subjects()], cluster=False)
        library.cluster(topics=3)
        return library

    return add


def test_a_spelling_correction_is_a_word_of_a_live_record(catalog_with):
    library = catalog_with({"title": "Private Harding"}, {"title": "Hard times"})
    assert library.search("hardinq").did_you_mean == "harding"
    library.remove("r1")
    assert library.search("hardinq").did_you_mean is None


def test_a_placement_names_only_words_shared_with_live_records(catalog_with):
    library = catalog_with(
        *({"title": f"Varroa of the bees, {n}", "subjects": "Varroa"} for n in range(4))
    )
    assert "Varroa" in library.placements("r1")[0].words
    library.remove("r2", "r3", "r4")
    assert "Varroa" not in library.placements("r1")[0].words


def test_a_facet_has_the_corrected_spelling(catalog_with):
    library = catalog_with({"title": "Hives", "authors": ["Muller, Eva"]})
    library.correct("r1", {"authors": ["Müller, Eva"]})
    assert [value.label for value in library.search("").facets["author"]] == ["Müller, Eva"]
