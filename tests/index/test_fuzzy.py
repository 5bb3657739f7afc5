"""Tests that fuzzy matching finds the same words as computing every edit distance."""

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from catalog.index.fuzzy import FuzzyMatcher
from catalog.support.strings import Strings

words = st.text("abcé茶", min_size=1, max_size=5)


@given(st.lists(words, unique=True), words, st.integers(0, 2))
def test_all_words_within_the_distance_are_found(vocabulary, word, edits):
    matcher = FuzzyMatcher(Strings(dict(Strings.pack("w", ["", *vocabulary])), "w"))
    distances = {n: OSA.distance(word, other) for n, other in enumerate(vocabulary, 1)}
    assert matcher.within(word, edits, OSA.distance) == {
        n: d for n, d in distances.items() if d <= edits
    }
