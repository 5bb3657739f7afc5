"""Tests that searching for a title, author or standard number puts that record first.

The cases are kinds of fault that users have reported against other catalogs.
"""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.web import create_app
from support import found, three_subjects, titled

AWKWARD = [
    "Moss",
    "It Is Not Yet",
    "Us",
    "Lantern Keepers",
    "Who Owns the Tide?",
    "Salt roads: a caravan history",
    "The Ferryman’s Almanac",
    "L'horloge du port",
    "Młyny nad rzeką",
    "Søndervik",
    "Écluses",
    "Puzzles in C",
    "Puzzles in C++",
    "Puzzles in C#",
    "Vitamin K in goats",
    "Vitamin E in goats",
    "Vitamin A in goats",
    "To Be or Not to Be",
    "[Letter to Stockholm]",
    "Pride & Prejudice",
    "Tides (and -other- currents",
    'The "last" word: why NOT try?',
    "Text: a history",
    "Year:zero ~ M*A*S*H",
    "山村茶叶贸易史",
    "Война и мир",
]


@pytest.fixture(scope="module")
def awkward_titles(tmp_path_factory):
    """Each awkward title has distractors that repeat its words more often than it does."""
    distractors = [
        {"title": f"More on {title} and {title}", "abstract": f"{title} " * 3}
        for title in AWKWARD
        if "goats" not in title
    ]
    others = [
        *({"title": f"Moss gardens and moss care, part {n}"} for n in range(30)),
        {"title": "Peat fires", "authors": "Quillfeather, Odile", "isbn": "097111224X (pbk.)"},
        {"title": "Odile Quillfeather's world", "abstract": "Odile Quillfeather. " * 5},
        {
            "title": "Bog notes",
            "authors": "Ilse Varga",
            "issn": "0378-5955",
            "doi": "10.1000/Ab-1.2",
        },
        {"title": "More bog notes", "url": "https://doi.org/10.1000/ab-1.2.3"},
        {"title": "The war of 1914-1918"},
    ]
    with Catalog(tmp_path_factory.mktemp("shelf")) as library:
        library.add([*distractors, *others, *three_subjects(), *titled(*AWKWARD)])
        yield library


@pytest.mark.parametrize("title", AWKWARD)
@pytest.mark.parametrize("any_word", [False, True])
def test_a_pasted_title_comes_first_however_it_is_typed(awkward_titles, title, any_word):
    for typed in (title, title.lower(), title.upper(), unicodedata.normalize("NFD", f" {title}\n")):
        assert found(awkward_titles, typed, any=any_word)[0] == title, typed


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("the lantern keepers", "Lantern Keepers"),
        ("ferrymans almanac", "The Ferryman’s Almanac"),
        ("who owns the tide", "Who Owns the Tide?"),
        ("salt roads", "Salt roads: a caravan history"),
        ("pride and prejudice", "Pride & Prejudice"),
        ("mlyny nad rzeka", "Młyny nad rzeką"),
        ("sondervik", "Søndervik"),
        ("ecluses", "Écluses"),
        ("“lantern keepers”", "Lantern Keepers"),
        ("title:moss", "Moss"),
        ("Odile Quillfeather", "Peat fires"),
        ("Quillfeather, Odile", "Peat fires"),
        ("quillfeather peat", "Peat fires"),
        ("varga ilse", "Bog notes"),
        ("1914-1918", "The war of 1914-1918"),
    ],
)
def test_a_variant_of_a_title_or_name_puts_its_record_first(awkward_titles, query, title):
    assert found(awkward_titles, query)[0] == title


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("ferryman's", "The Ferryman’s Almanac"),
        ("ferryman", "The Ferryman’s Almanac"),
        ("horloge", "L'horloge du port"),
        ("title:salt", "Salt roads: a caravan history"),
        ("茶叶", "山村茶叶贸易史"),
        ("c", "Puzzles in C"),
        ("c++", "Puzzles in C++"),
        ("c#", "Puzzles in C#"),
    ],
)
def test_a_word_finds_only_the_title_and_its_distractor(awkward_titles, query, title):
    assert sorted(found(awkward_titles, query)) == sorted([title, f"More on {title} and {title}"])


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("vitamin k", "Vitamin K in goats"),
        ("vitamin a", "Vitamin A in goats"),
        ("0-9711122-4-x", "Peat fires"),
        ("978-0-9711122-4-7", "Peat fires"),
        ("ISBN 978 0 9711122 4 7", "Peat fires"),
        ("isbn:9780971112247 peat", "Peat fires"),
        ("03785955", "Bog notes"),
        ("ISSN: 0378-5955", "Bog notes"),
        ("10.1000/ab-1.2", "Bog notes"),
        ("https://doi.org/10.1000%2FAB-1.2", "Bog notes"),
        ("doi:10.1000/ab-1.2.3", "More bog notes"),
    ],
)
def test_a_distinctive_query_finds_exactly_one_record(awkward_titles, query, title):
    assert found(awkward_titles, query) == [title]


def test_a_marc_title_is_found_whole_and_in_its_original_script(small, tmp_path):
    lines = [
        "=LDR  00000nam a2200000 a 4500",
        "=245  10$6880-01$aShan cun :$bmao yi shi /$cWang Li.",
        "=880  10$6245-01$a山村茶叶贸易史",
    ]
    (tmp_path / "one.mrk").write_text("\n".join(lines), encoding="utf-8")
    small.add(tmp_path / "one.mrk")
    for query in ("Shan cun: mao yi shi", "title:shan", "茶叶"):
        assert found(small, query) == ["Shan cun : mao yi shi"]
    page = create_app(small.instance.folder).test_client().get("/records/r37")
    assert "山村茶叶贸易史" in page.text


@settings(max_examples=20)
@given(st.lists(st.text('abéNOT -:*~"()茶', min_size=1, max_size=9), min_size=1, max_size=8))
def test_any_title_with_a_word_finds_itself(tmp_path_factory, titles):
    with Catalog(tmp_path_factory.mktemp("any")) as library:
        library.add(titled("Moss", *titles), cluster=False)
        for row in library.export():
            if any(map(str.isalpha, row["title"])):
                assert found(library, row["title"])[0] == row["title"]
