"""Tests near misses and "did you mean" for queries that find little."""

import pytest

from support import titled


def test_a_question_gets_near_misses_that_are_kept_apart_from_the_matches(small):
    results = small.search("how do bees make honey in the winter?")
    assert (results.total, results.hits) == (0, [])
    assert [hit.source_id[:4] for hit in results.near_misses] == ["bees"] * 10

    few = small.search("honey pollen swarm")
    assert few.hits
    assert few.near_misses
    assert not {hit.id for hit in few.hits} & {hit.id for hit in few.near_misses}
    assert small.search("bees").near_misses == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("glaicers", "glaciers"),
        ("Hony AND title:bess", "honey AND title:bees"),
        ('"of the voilins"', '"of the violins"'),
        ("bees", None),
        ("zanzibar", None),
        ("glaicers honey", None),
    ],
)
def test_did_you_mean(small, typed, meant):
    assert small.search(typed).did_you_mean == meant


def test_a_real_word_is_corrected_from_its_context(small):
    small.add(titled("Beer", "Beer and ale", "More beer", "Beer again"))
    assert small.search("beer of the").did_you_mean == "bees of the"
    assert small.search("beer").did_you_mean is None


def test_a_withdrawn_record_suggests_nothing(small):
    small.add(titled("Zanzibar"))
    assert small.search("zanzibra").did_you_mean == "zanzibar"
    small.remove(small.search("zanzibar").hits[0].id)
    assert (small.search("zanzibra").did_you_mean, small.suggest("zanz")) == (None, [])
