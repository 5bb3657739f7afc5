"""Tests that a rescorer passed to `Search` changes only the order, and that fallbacks are lazy."""

import numpy as np
import pytest

from catalog.search import spelling
from catalog.search.engine import Search
from catalog.search.request import Request
from catalog.search.rescorers import RESCORERS


@pytest.fixture
def snapshot(small):
    with small.reading() as reader:
        yield reader.snapshot


def newest_first(context, matched):
    return context.snapshot.index.years[matched.matches.docs].astype(np.float32)


@pytest.mark.parametrize(
    "search_request",
    [
        Request("bees", 50),
        Request("", 50),
        Request("honey ice", 50, any=True),
        Request("bees OR violins", 50, filters=(("year", "1992-1998"),)),
    ],
)
def test_an_added_rescorer_changes_the_order_but_not_totals_or_facets(snapshot, search_request):
    before = Search(snapshot, search_request).results()
    search = Search(snapshot, search_request, (*RESCORERS, newest_first))
    after = search.results()

    years = snapshot.index.years[search.page().docs].tolist()
    assert years == sorted(years, reverse=True)
    ids_before, ids_after = ([hit.id for hit in results.hits] for results in (before, after))
    assert ids_after != ids_before
    assert sorted(ids_after) == sorted(ids_before)
    assert (after.total, after.facets) == (before.total, before.facets)
    assert [(t.id, t.count) for t in after.topics] == [(t.id, t.count) for t in before.topics]


def test_a_rescorer_sees_the_search_and_earlier_scores_and_may_decline(snapshot):
    request, seen = Request("honey  bees", 50), []

    def decline(context, matched):
        seen.append((context, matched.matches))

    expected = Search(snapshot, request, [newest_first]).results()
    assert Search(snapshot, request, [newest_first, decline]).results() == expected
    ((context, matches),) = seen
    assert (context.snapshot, context.request, context.text) == (snapshot, request, "honey bees")
    assert context.evaluator.run(context.parsed).docs.tolist() == matches.docs.tolist()
    assert matches.scores.tolist() == snapshot.index.years[matches.docs].tolist()


def test_near_misses_are_searched_only_when_read_and_with_the_same_rescorers(snapshot):
    any_word_flags = []

    def spy(context, matched):
        any_word_flags.append(context.request.any)

    results = Search(snapshot, Request("honey pollen swarm"), (*RESCORERS, spy)).results()
    assert any_word_flags == [False]
    assert results.near_misses
    assert any_word_flags == [False, True]


def test_spelling_is_corrected_only_when_read(snapshot, monkeypatch):
    calls = []
    monkeypatch.setattr(spelling, "correct_spelling", lambda *arguments: calls.append(arguments))
    results = Search(snapshot, Request("glaicers")).results()
    assert not calls
    assert results.did_you_mean is None
    assert len(calls) == 1
