"""Tests facet counts, facet filters and the sort orders of search results."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.errors import QueryError
from support import found, run, titled


def counts(results, facet):
    return {value.value: value.count for value in results.facets[facet]}


def test_variant_spellings_are_one_facet_value(library):
    library.add(
        [
            {"title": "Emma", "authors": "Austen, Jane", "subjects": ["England -- Fiction"]},
            {"title": "Persuasion", "authors": "Austen, Jane", "subjects": ["England -- Fiction"]},
            {"title": "Sanditon", "authors": "Jane AUSTEN", "subjects": ["england--fiction."]},
        ]
    )
    results = library.search("")
    assert counts(results, "author") == {"Austen, Jane": 3}
    assert counts(results, "subject") == {"England -- Fiction": 3}
    assert library.search("", filters={"author": "jane austen"}).total == 3


records = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["whale", "ship", "whale ship"]),
        "authors": st.lists(st.sampled_from(["Ames", "Boyd", "Cole"]), unique=True),
        "year": st.none() | st.integers(1700, 2020),
        "language": st.sampled_from(["", "en", "fr"]),
        "type": st.sampled_from(["", "Book", "Map"]),
    }
)


@settings(max_examples=15)
@given(st.lists(records, min_size=22, max_size=30))
def test_counts_are_exact_over_segments_and_each_filter_gives_its_count(tmp_path_factory, given):
    given = [record | {"id": number} for number, record in enumerate(given)]
    with Catalog(tmp_path_factory.mktemp("facets")) as library:
        library.add(given[:-2])
        library.add(given[-2:])
        library.remove("r1")
        matching = [record for record in given[1:] if "whale" in record["title"]]
        results = library.search("whale")
        assert counts(results, "author") == Counter(a for r in matching for a in r["authors"])
        assert counts(results, "language") == Counter(
            r["language"] for r in matching if r["language"]
        )
        assert sum(counts(results, "year").values()) == sum(bool(r["year"]) for r in matching)
        assert sum(counts(results, "topic").values()) == len(matching)
        for facet in ("author", "language", "type", "year"):
            for value, count in counts(results, facet).items():
                assert library.search("whale", filters={facet: value}).total == count


@pytest.mark.parametrize("filters", [{"colour": "red"}, {"year": "lately"}])
def test_an_invalid_filter_is_named_in_the_error(small, filters):
    with pytest.raises(QueryError, match=r"colour|lately"):
        small.search("bees", filters=filters)


@pytest.fixture
def two_segments(library):
    library.add(
        [
            *titled(*(f"Zoology, a general introduction, part {n}" for n in "jihgfedcbak")),
            {"title": "The Mill", "authors": "George Eliot", "year": 1860},
            {"title": "Die Hard", "authors": "Thorp, Roderick", "year": 1979},
            {"title": "Die Blechtrommel", "language": "de", "authors": "Grass G", "year": 1959},
            {"title": "L'Étranger", "authors": "Camus, Albert", "year": 1942},
            {"title": '"an Apple"'},
        ]
    )
    library.add([{"title": "A Light", "authors": "Ángel Díaz", "year": 2001}])
    assert library.status().segments == 2
    return library


@pytest.mark.parametrize(
    ("sort", "first"),
    [
        ("title", '"an Apple"|Die Blechtrommel|Die Hard|L\'Étranger|A Light|The Mill'),
        ("author", "L'Étranger|A Light|The Mill|Die Blechtrommel|Die Hard"),
        ("year", "A Light|Die Hard|Die Blechtrommel|L'Étranger|The Mill"),
        ("oldest", "The Mill|L'Étranger|Die Blechtrommel|Die Hard|A Light"),
    ],
)
def test_sorting_and_stable_paging(two_segments, sort, first):
    whole = found(two_segments, "", sort=sort)
    assert "|".join(whole).startswith(first)
    assert [
        t for n in range(0, 18, 2) for t in found(two_segments, "", sort=sort, limit=2, offset=n)
    ] == whole


@pytest.mark.parametrize("language", ["de", "DE", "ger", "German"])
def test_a_language_filter_takes_a_name_or_any_code(two_segments, language):
    assert found(two_segments, "", filters={"language": language}) == ["Die Blechtrommel"]


@pytest.mark.parametrize(
    "options", [{"filters": {"year": 1990}}, {"filters": {"author": ["Eliot"]}}, {"limit": None}]
)
def test_a_value_of_the_wrong_type_is_refused(library, options):
    with pytest.raises(QueryError):
        library.search("", **options)


def test_a_filter_without_a_value_is_refused(tmp_path):
    printed = run("search", "mill", "--filter", "language", instance=tmp_path)
    assert printed.returncode
    assert "a facet and a value" in printed.stderr
