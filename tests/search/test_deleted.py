"""A segment keeps the words of its deleted docs, and none of them shows."""

import pytest

from support import three_subjects


@pytest.fixture
def holding(library):
    """Adds these records first, among enough others that the segment outlasts their deletion."""

    def add(*rows):
        library.add([*rows, *three_subjects()], cluster=False)
        library.cluster(topics=3)
        return library

    return add


def test_a_respelling_is_a_word_of_a_live_record(holding):
    library = holding({"title": "Private Harding"}, {"title": "Hard times"})
    assert library.search("hardinq").did_you_mean == "harding"
    library.remove("r1")
    assert library.search("hardinq").did_you_mean is None


def test_a_placement_names_only_words_shared_with_live_records(holding):
    library = holding(
        *({"title": f"Varroa of the bees, {n}", "subjects": "Varroa"} for n in range(4))
    )
    assert "Varroa" in library.placements("r1")[0].words
    library.remove("r2", "r3", "r4")
    assert "Varroa" not in library.placements("r1")[0].words


def test_a_facet_has_the_corrected_spelling(holding):
    library = holding({"title": "Hives", "authors": ["Muller, Eva"]})
    library.correct("r1", {"authors": ["Müller, Eva"]})
    assert [value.label for value in library.search("").facets["author"]] == ["Müller, Eva"]
