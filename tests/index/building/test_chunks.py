"""Tests that bulk chunk numbering splits text exactly as `str.split` does."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from catalog.index.building import chunks as chunking

LONG = ["a" * length for length in (7, 8, 9, 15, 16, 17)]
FRAGMENTS = st.sampled_from([*LONG, *"bé茶ÿ  \n\t\xa0\u2028\u3000"])
VALUES = st.lists(st.lists(FRAGMENTS, max_size=20).map("".join), max_size=3)


@given(st.dictionaries(st.sampled_from("xyz"), st.lists(VALUES, max_size=4), min_size=1))
def test_chunks_are_those_of_a_plain_split_and_each_has_one_number(fields):
    with patch.multiple(chunking, _SLOT_BITS=2, _BYTES_AT_ONCE=20):
        text = chunking.ChunkedText.of(fields)
    chunks = text.chunks.split(" ")
    assert len(set(chunks)) == len(chunks)
    for name, records in fields.items():
        expected = [c for values in records for value in values for c in [*value.split(), ""]]
        assert [chunks[number] for number in text.numbers[name]] == expected
        assert text.value_counts[name].tolist() == list(map(len, records))
