"""Tests similar records, and the words that explain a record's topic assignment."""

from support import found


def test_similar_records_and_the_words_that_explain_an_assignment(small):
    hit = small.search("glaciers").hits[0]
    similar = small.similar(hit.id)
    assert [other.source_id[:8] for other in similar] == ["glaciers"] * 5
    assert hit.id not in [other.id for other in similar]
    (placement,) = small.placements(hit.id)
    assert (placement.trail[0].label, placement.words[0]) == ("Glaciers", "glaciers")
    assert all(hit.title in found(small, word) for word in placement.words)
