"""Tests that a preview equals the import, and that undoing an import restores the earlier state."""

import pytest

from catalog import CatalogError
from importing import add, numbered, public_titles, shelf
from support import records_on

BOOKS = numbered(shelf(20))
NEXT_NIGHT = [BOOKS[0] | {"year": 1800}, *BOOKS[2:], *numbered(shelf(1, seed=1), first=21)]


def state(library):
    status = library.status()
    sources = [(s.name, s.records, s.withdrawn, s.mapping) for s in library.sources()]
    return list(library.export()), status.withdrawn, sources, library.duplicates()


def test_the_preview_is_the_report_and_changes_nothing(library):
    add(library, BOOKS, source="shelf")
    before = state(library), library.imports()
    (plan,) = library.preview(NEXT_NIGHT, source="shelf", sync=True)
    assert (state(library), library.imports()) == before
    assert (plan.added, plan.updated, plan.unchanged, plan.withdrawn) == (1, 1, 18, 1)
    assert plan.examples[0].changes == {"year": (str(BOOKS[0]["year"]), "1800")}
    assert library.add(NEXT_NIGHT, source="shelf", sync=True).files == (plan.as_report(),)


def test_undoing_goes_back_import_by_import(small):
    states = []
    for rows, options in (
        (BOOKS, {}),
        (NEXT_NIGHT, {"sync": True}),
        (BOOKS, {"sync": True, "columns": {"location": "private"}}),
        (BOOKS, {}),
    ):
        states.append(state(small))
        add(small, rows, source="shelf", **options)
    for expected in reversed(states):
        small.undo_import(force=True)
        assert state(small) == expected
    assert [bool(entry.undone) for entry in small.imports()] == [False, True, True, True, True]
    with pytest.raises(CatalogError, match="no import 2"):
        small.undo_import(2)


def test_an_earlier_import_is_undone_unless_a_later_one_built_on_it(library):
    for rows in (BOOKS, numbered(shelf(3, seed=2), first=50), NEXT_NIGHT):
        add(library, rows, source="shelf")
    assert library.undo_import(2).added == 3
    assert len(library) == 21
    with pytest.raises(CatalogError, match="import 3 has since changed 1 of its records"):
        library.undo_import(1)


def test_what_staff_did_outlasts_an_undo(library):
    add(library, BOOKS)
    add(library, NEXT_NIGHT)
    library.correct("r1", {"title": "Mead"})
    library.remove("r5")
    library.undo_import()
    assert (library.record("r1").title, library.record("r1").year) == ("Mead", BOOKS[0]["year"])
    before = public_titles(library)
    library.undo_import()
    assert (len(library), library.status().withdrawn, library.sources()) == (0, 0, [])
    with pytest.raises(CatalogError, match="no record r5"):
        library.reinstate("r5")
    add(library, BOOKS, source="again")
    assert (public_titles(library), library.record("r1").title) == (before, "Mead")


def test_undoing_an_edited_export_keeps_a_later_correction(library):
    add(library, BOOKS)
    add(library, [next(library.export()) | {"title": "Mead", "year": 1800}])
    library.correct("r1", {"year": 1801})
    library.undo_import()
    assert (library.record("r1").title, library.record("r1").year) == (BOOKS[0]["title"], 1801)


def test_a_catalog_that_was_emptied_gets_topics_for_what_comes_next(small):
    small.undo_import()
    small.add(records_on("lighthouses"))
    assert small.status().unsorted == 0
