"""Tests the report of duplicates: records of different sources that share a match key."""

import pytest

from support import titled

SALT = {"title": "Salt roads", "author": "Varga, Ilse", "year": 1962}


def duplicates(library, first, second):
    library.add([*titled("Moss", "Peat"), first], source="one", cluster=False)
    report = library.add([second], source="two", cluster=False)
    assert list(report.duplicates) == library.duplicates()
    return [(duplicate.ids, duplicate.by) for duplicate in report.duplicates]


@pytest.mark.parametrize(
    ("first", "second", "by"),
    [
        (SALT | {"doi": "10.1000/AB"}, SALT | {"doi": "https://doi.org/10.1000/ab"}, "DOI"),
        (SALT | {"isbn": "097111224X"}, {"title": "Salt", "isbn": "978-0-9711122-4-7"}, "ISBN"),
        (SALT, SALT | {"title": "SALT ROADS.", "author": "Ilse Varga"}, "title, author and year"),
        (SALT, SALT | {"author": "Varga IM"}, "title, author and year"),
    ],
)
def test_one_work_from_two_sources_is_reported_once(library, first, second, by):
    assert duplicates(library, first, second) == [(("r3", "r4"), by)]
    assert len(library) == 4


@pytest.mark.parametrize(
    ("shared", "change"),
    [
        ({}, {"year": 1990}),
        ({}, {"author": "Li, Ilse"}),
        ({"issn": "1234-5679"}, {"title": "Peat fires"}),
        ({"isbn": "097111224X", "type": "Chapter"}, {"title": "Peat fires"}),
    ],
)
def test_different_works_are_not_reported(library, shared, change):
    assert duplicates(library, SALT | shared, SALT | shared | change) == []


def test_a_withdrawal_or_a_correction_ends_the_report(library):
    assert duplicates(library, SALT, SALT | {"id": "9"})
    library.remove("r4")
    assert library.duplicates() == []
    library.reinstate("r4")
    library.add([SALT | {"id": "9", "year": 1990}], source="two", cluster=False)
    assert library.duplicates() == []
