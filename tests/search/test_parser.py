"""Tests the query language: operators, fields, patterns, limits and malformed queries."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.errors import QueryError
from catalog.search.parser import parse
from catalog.search.rewriting import all_words

RECORDS = [
    {
        "id": "a",
        "title": "War and peace",
        "authors": "Tolstoy, Leo",
        "year": 1869,
        "language": "ru",
    },
    {"id": "b", "title": "The art of war", "subjects": "Strategies", "year": 1910},
    {"id": "c", "title": "Peace at last", "abstract": "Tolstoy on whaling.", "year": 1990},
    {"id": "d", "title": "Whales of art", "subjects": ["Cetacea", "Paintings"], "year": 2000},
]


@pytest.fixture(scope="module")
def four_records(tmp_path_factory):
    with Catalog(tmp_path_factory.mktemp("four")) as library:
        library.add(RECORDS)
        yield library


def ids(library, query, **options):
    return "".join(sorted(hit.source_id for hit in library.search(query, **options).hits))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("war peace", "a"),
        ("war AND peace", "a"),
        ("war OR peace", "abc"),
        ("war or peace", ""),
        ("war NOT peace", "b"),
        ("war -peace", "b"),
        ("-war", "cd"),
        ("NOT NOT war", "ab"),
        ('war -"art of war"', "a"),
        ("art -(war OR peace)", "d"),
        ("(war OR whale) art", "bd"),
        ("(war art) OR (peace last)", "bc"),
        ('"art of war"', "b"),
        ('"war art"', ""),
        ('"cetacea paintings"', ""),
        ('"whales"', "d"),
        ("whales", "cd"),
        ("author:tolstoy", "a"),
        ("Author: Tolstoy", "a"),
        ("tolstoy -author:tolstoy", "c"),
        ("subject:strategy", "b"),
        ('title:"of art"', "d"),
        ("title:(war OR whale)", "abd"),
        ("year:1990-2000", "cd"),
        ("year:1900-", "bcd"),
        ("year:-1900", "a"),
        ("art year:1910", "b"),
        ("language:russian", "a"),
        ("whal*", "cd"),
        ("title:whal* art", "d"),
        ("tolstoi~", "ac"),
        ("pease~1 war", "a"),
        ("(war", "ab"),
        ('"war', "ab"),
        ("war)", "ab"),
        ("war NOT", ""),
        ("???", ""),
        ("  ", "abcd"),
    ],
)
def test_the_query_language(four_records, query, expected):
    assert ids(four_records, query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("war whale", "abcd"),
        ("the peace of zanzibar", "ac"),
        ("war whale -peace", "bd"),
        ("war AND peace", "a"),
        ("war whale year:1900-1999", "bc"),
        ("(war zanzibar) last", "abc"),
    ],
)
def test_an_any_word_search_keeps_operators_and_filters(four_records, query, expected):
    assert ids(four_records, query, any=True) == expected


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("war " * 3000, "10,000 characters"),
        ("(" * 1000 + "war", "nested"),
        ("wa* " * 20, "at most 12"),
        (" OR ".join(f"-w{n}" for n in range(200)), "at most 100"),
        ("(war OR peace) " * 200, "at most 100"),
    ],
)
def test_a_query_past_a_limit_is_refused(four_records, query, limit):
    with pytest.raises(QueryError, match=limit):
        four_records.search(query)


@pytest.mark.parametrize("clause", ["war", '"art of"', "title:war", "-peace"])
@pytest.mark.parametrize("operator", [" ", " OR "])
def test_a_repeated_clause_is_run_once_and_weighs_more(four_records, clause, operator):
    repeated = operator.join([clause] * 50)
    assert len(all_words(parse(repeated))) == 1
    once, often = four_records.search(clause).hits, four_records.search(repeated).hits
    assert [hit.id for hit in often] == [hit.id for hit in once]
    assert often[-1].score == pytest.approx(50 * once[-1].score, rel=1e-3)


def test_an_identifier_is_found_as_it_is_shown(library):
    library.add([{"title": "Peat", "oclc": "16850564"}, {"title": "Moss", "lccn": "95041618"}])
    for row in library.export():
        (identifier,) = row["identifiers"]
        assert [hit.id for hit in library.search(identifier).hits] == [row["id"]]


def test_a_pasted_abstract_is_within_the_limits(four_records):
    assert (
        ids(four_records, "We study (among other things) the whale: a mammal. " * 100, any=True)
        == "cd"
    )


PARTS = 'war peace AND OR NOT - ( ) " * ~ ~2/9 : title: year: 1990 isbn: language:'
PARTS += " 茶 \0 \ud800 [ ] ^ \\"


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from([*PARTS.split(), *" " * 8]), max_size=14).map("".join), st.booleans()
)
def test_malformed_queries_never_raise(four_records, query, any_word):
    results = four_records.search(query, any=any_word).as_json()
    assert len(results["hits"]) == results["total"]


@pytest.mark.parametrize(
    "query", ["NOT " * 2000 + "war", "war AND peace OR " * 90 + "art", "-(" * 19 + "war"]
)
def test_long_chains_of_operators_are_no_error(four_records, query):
    assert four_records.search(query).total <= 4
