"""Near misses, spelling, suggestions, snippets and related records."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from catalog.index.fuzzy import FuzzyMatcher
from catalog.model.record import Record
from catalog.support.arrays import Strings
from support import found, titled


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


def test_a_real_word_is_respelt_by_its_company(small):
    small.add(titled("Beer", "Beer and ale", "More beer", "Beer again"))
    assert small.search("beer of the").did_you_mean == "bees of the"
    assert small.search("beer").did_you_mean is None


def test_a_withdrawn_record_suggests_nothing(small):
    small.add(titled("Zanzibar"))
    assert small.search("zanzibra").did_you_mean == "zanzibar"
    small.remove(small.search("zanzibar").hits[0].id)
    assert (small.search("zanzibra").did_you_mean, small.suggest("zanz")) == (None, [])


words = st.text("abcé茶", min_size=1, max_size=5)


@given(st.lists(words, unique=True), words, st.integers(0, 2))
def test_near_words_are_all_found(vocabulary, word, edits):
    near = FuzzyMatcher(Strings(dict(Strings.pack("w", ["", *vocabulary])), "w"))
    distances = {n: OSA.distance(word, other) for n, other in enumerate(vocabulary, 1)}
    assert near.within(word, edits, OSA.distance) == {
        n: d for n, d in distances.items() if d <= edits
    }


def test_suggestions_of_each_kind(sample):
    def offered(typed):
        return [(suggestion.kind, suggestion.text) for suggestion in sample.suggest(typed)]

    assert ("topic", "Science fiction") in offered("science fi")
    assert ("author", "Darwin, Charles") in offered("charles dar")
    assert offered("on the origin of sp")[0][1].startswith("On the Origin of Species")
    assert offered("x") == offered("qqqq") == []


def shown(pieces):
    return "".join(f"[{piece.text}]" if piece.is_match else piece.text for piece in pieces)


def test_a_snippet_marks_inflections_and_finds_a_match_deep_in_a_long_text(library):
    text = "Calm seas again. " * 5000 + "Then the Whales rose by the café. " + "Calm. " * 500
    library.add([{"title": "Whaling & <b>", "text": text}])
    with library.reading() as reader:
        highlighter = reader.highlighter("the whale cafe -calm")
        snippet = shown(highlighter.snippet(reader.record("r1")))
        assert shown(highlighter.marked("Whaling & <b>")) == "[Whaling] & <b>"
        assert shown(highlighter.snippet(Record(abstract="No match."))) == "No match."
    assert "Then the [Whales] rose by the [café]. Calm." in snippet
    assert len(snippet) < 260


def test_similar_records_and_the_words_that_place_one(small):
    hit = small.search("glaciers").hits[0]
    similar = small.similar(hit.id)
    assert [other.source_id[:8] for other in similar] == ["glaciers"] * 5
    assert hit.id not in [other.id for other in similar]
    (placement,) = small.placements(hit.id)
    assert (placement.trail[0].label, placement.words[0]) == ("Glaciers", "glaciers")
    assert all(hit.title in found(small, word) for word in placement.words)
