"""Tests word splitting and folding, and that the bulk tokenizer finds the same words."""

import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from catalog.analysis.words import words
from catalog.index.building.chunks import ChunkedText
from catalog.index.building.tokenizer import BulkTokenizer


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("To Be, or Not to Be", "to be or not to be"),
        ("Pride & Prejudice, AT&T", "pride and prejudice at t"),
        ("C, C++ and C#; a+b", "c c++ and c# a b"),
        ("Młyny Søndervik Écluses Straße Œuvres", "mlyny sondervik ecluses strasse oeuvres"),
        (unicodedata.normalize("NFD", "Écluses"), "ecluses"),
        ("The Ferryman’s L'horloge O'Brien James's", "the ferrymans l horloge obrien james"),
        ("山村茶叶 and Ｗｉｄｅ ﬁsh", "山 村 茶 叶 and wide fish"),
        ("हिन्दी साहित्य", "हिन्दी साहित्य"),
        ("Ёлка красный ΟΔΌΣ οδός", "елка красный οδοσ οδοσ"),
        ("שָׁלוֹם", "שלום"),
        ("co\u00adoperate Tolʹstoĭ", "cooperate tolstoi"),
    ],
)
def test_text_is_split_and_folded(text, expected):
    assert words(text) == expected.split()


@given(st.lists(st.text() | st.text("ab' ’-+#&茶é.\n"), max_size=4))
@example(["C++11 C#m", "C/C++ Java/C#", "C++ C#"])
def test_the_bulk_tokenizer_finds_the_same_words(texts):
    tokenizer = BulkTokenizer()
    for text in texts:
        stream = tokenizer.streams(ChunkedText.of({"title": [[text]]}))["title"]
        found = [list(tokenizer.words)[tokenizer.word_of_form[form]] for form in stream.forms]
        assert found == [*words(text), ""]
        assert stream.lengths.tolist() == [len(words(text))]
