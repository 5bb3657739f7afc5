"""Tests when a row updates the stored record that has its id, and when both are kept."""

import pytest

from catalog.errors import QuestionError
from importing import add, marc, numbered, public_titles, save, sheet, shelf
from support import found, titled

MOSS = {"id": "1", "title": "Moss gardens", "author": "Varga, Ilse", "year": 1990}
ODES = {"id": "2", "title": "Odes", "author": "Okoro, Ada", "year": 1817}
SOURCES = pytest.mark.parametrize("source", [None, "shelf"])


def test_one_record_twice_then_corrected_then_another_book_of_that_title(library):
    assert add(library, [MOSS, MOSS]) == (1, 0, 1)
    assert add(library, [MOSS | {"title": "Moss garden", "year": 1991}]) == (0, 1, 0)
    assert add(library, [MOSS | {"id": "2", "author": "Li, Xia"}]) == (1, 0, 0)
    assert [version.record.year for version in library.versions("r1")] == [1990, 1991]


def test_a_corrected_export_under_a_new_name_updates(library, tmp_path):
    add(library, save(tmp_path / "may.csv", "id,title\n1,Moss gardnes\n2,Peat\n"))
    june = save(tmp_path / "june.tsv", "title\tid\nPeat\t2\nMoss gardens\t1\nSalt\t3\n")
    assert add(library, june) == (1, 1, 1)
    assert (library.record("r1").title, library.status().sources) == ("Moss gardens", ["may.csv"])


@SOURCES
@pytest.mark.parametrize(
    "change",
    [
        {"title": "Songs of the marsh"},
        {"title": "Songs of the marsh", "year": 1820},
        {"author": "Li, Xia"},
        {"author": "Ada Okoro", "year": 1871},
        {"author": "Anonymous", "year": 1871},
    ],
)
def test_a_change_under_an_id_is_a_correction(library, source, change):
    others = numbered(shelf(2), first=3)
    add(library, [ODES, *others], source=source)
    assert add(library, [ODES | change, *others], source=source) == (0, 1, 2)


@SOURCES
@pytest.mark.parametrize(
    "other",
    [
        {"author": "Li, Xia", "year": 1890},
        {"author": "Okoro, Ben", "title": "Odes to the sea and sky"},
        {"doi": "10.1000/b"},
    ],
)
def test_a_contradiction_under_an_id_keeps_both_and_is_listed(library, source, other):
    odes = ODES | {"doi": "10.1000/a"}
    add(library, [MOSS, odes], source=source)
    later = [MOSS, ODES | other]
    (report,) = library.add(later, source=source, cluster=False).files
    assert (report.added, report.updated, report.shared_ids) == (1, 0, 1)
    assert [(pair.other, pair.id) for pair in report.pairs] == [("r2", "r3")]
    assert [group.ids for group in library.duplicates()] == [("r2", "r3")]
    assert add(library, [*later, odes], source=source) == (0, 0, 3)
    assert add(library, [odes | {"publisher": "Fen Press"}], source=source) == (0, 1, 0)
    assert [library.record(id).publisher for id in ("r2", "r3")] == ["Fen Press", ""]


@SOURCES
def test_unrelated_files_that_number_their_rows_alike_are_both_kept(library, source):
    add(library, titled("Moss", "Report 1990", "History of France"), source=source)
    assert add(library, titled("Bees", "Report 2005", "History of Greece"), source=source) == (
        3,
        0,
        0,
    )


def test_ids_that_only_might_be_the_same_raise_a_question(library):
    add(library, [MOSS, MOSS | {"id": "2", "title": "Ferns"}])
    with pytest.raises(QuestionError, match=r"source='records'.*new_source=True"):
        add(library, [MOSS | {"title": "Lichens"}, MOSS | {"id": "2", "title": "Reeds"}])
    assert public_titles(library) == ["Ferns", "Moss gardens"]


@SOURCES
@pytest.mark.parametrize("place", [0, 15, 29])
@pytest.mark.parametrize("columns", [("title",), ("title", "author", "year")])
def test_row_numbers_that_have_shifted_move_no_record(library, source, place, columns):
    books = [{name: row[name] for name in columns} for row in shelf(31)]
    add(library, numbered(books[:30]), source=source)
    library.remove("r30")
    later = numbered([*books[:place], books[30], *books[place:30]])
    assert add(library, later, source=source)[0] == 1
    assert [library.record(f"r{n}").title for n in range(1, 30)] == [b["title"] for b in books[:29]]
    assert (len(library), add(library, later, source=source)) == (30, (0, 0, 31))


def test_ids_that_are_all_new_raise_a_question_and_then_update(library):
    add(library, numbered(shelf(30)))
    with pytest.raises(QuestionError):
        add(library, numbered(shelf(30), first=1000))
    assert add(library, numbered(shelf(30), first=1000), source="records") == (0, 30, 0)


def test_a_second_copy_under_a_new_id_is_a_new_record(library):
    add(library, books := numbered(shelf(20)))
    assert add(library, [*books[1:], books[0] | {"id": "99"}]) == (1, 0, 19)


@SOURCES
@pytest.mark.parametrize("label", ["Box ", "MS-"])
def test_an_id_that_several_items_share_overwrites_none(library, source, label):
    def item(box, title, year):
        return {"id": f"{label}{box}", "title": title, "author": "Varga, Ilse", "year": year}

    first = [item(1, "Diary", 1914), item(1, "Diary", 1915), item(2, "Letter", 1916)]
    add(library, [*first, item(2, "Receipt", 1917), item(3, "Diary", 1918)], source=source)
    assert add(library, [item(1, "Diary", 1920), item(3, "Diary", 1921)], source=source) == (
        2,
        0,
        0,
    )


def test_two_works_with_one_id_are_both_kept_and_each_is_updated(library):
    other = {"id": "1", "title": "Peat fires"}
    assert library.add([MOSS, other], cluster=False).files[0].shared_ids == 1
    assert add(library, [other | {"year": 2001}, MOSS]) == (0, 1, 1)
    assert (library.record("r1").year, library.record("r2").year) == (1990, 2001)


def test_a_column_that_a_file_lacks_changes_nothing_and_an_empty_cell_clears(library, tmp_path):
    whole = MOSS | {"subjects": "Mosses", "isbn": "097111224X", "doi": "10.1000/a", "Note": "gift"}
    add(library, sheet(tmp_path / "a.csv", [whole]))
    part = {"id": "1", "title": "Moss gardens", "location": "Annexe", "isbn": "0306406152"}
    assert add(library, sheet(tmp_path / "b.csv", [part])) == (0, 1, 0)
    record = library.record("r1")
    assert (record.authors, record.year, record.subjects) == (("Varga, Ilse",), 1990, ("Mosses",))
    assert (record.location, record.columns) == ("Annexe", {"Note": "gift"})
    assert record.identifiers == ("doi:10.1000/a", "isbn:0306406152")
    assert add(library, tmp_path / "b.csv") == (0, 0, 1)
    add(library, sheet(tmp_path / "c.csv", [part | {"year": "", "NOTE": ""}]))
    assert (library.record("r1").year, library.record("r1").columns) == (None, {})


def test_marc_comes_whole_but_leaves_what_a_sheet_added(library, tmp_path):
    add(library, save(tmp_path / "a.mrk", marc(7, "Moss", more="=520  \\\\$aOn bogs.")))
    assert add(library, [{"id": 7, "title": "Moss", "location": "Annexe"}]) == (0, 1, 0)
    assert library.record("r1").is_marc
    assert add(library, save(tmp_path / "a.mrk", marc(7, "Moss /$cby Ilse."))) == (0, 1, 0)
    assert (library.record("r1").abstract, library.record("r1").location) == ("", "Annexe")


def test_an_update_does_not_revive_a_withdrawn_record(library):
    add(library, [MOSS])
    assert library.remove("r1") == 1
    assert add(library, [MOSS | {"year": 1991}]) == (0, 1, 0)
    assert found(library, "moss") == []
    library.reinstate("r1")
    assert (found(library, "moss"), library.record("r1").year) == (["Moss gardens"], 1991)


def test_of_two_sources_with_the_same_ids_the_one_that_is_repeated_is_joined(library):
    north, south = ([b | {"location": place} for b in numbered(shelf(5))] for place in "NS")
    add(library, north, source="north")
    add(library, south, source="south")
    assert library.add([*south[1:], south[0] | {"year": 1800}]).files[0].source == "south"
    with pytest.raises(QuestionError):
        add(library, [book | {"location": "W"} for book in north])


@SOURCES
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id": "okoro1817"}, {"id": "okoro1817", "title": "Songs of the marsh"}),
        ({"author": ""}, {"author": "", "title": "School log book", "year": 1902}),
    ],
)
def test_an_unconfirmed_id_overwrites_nothing(library, source, first, second):
    add(library, [MOSS, ODES | first], source=source)
    assert add(library, [MOSS, ODES | second], source=source) == (1, 0, 1)


@pytest.mark.parametrize("by_staff", [True, False])
def test_a_withdrawal_also_hides_a_possible_link(library, by_staff):
    add(library, [MOSS, ODES])
    if by_staff:
        library.remove("r2")
    add(library, [MOSS, ODES | {"author": "Li, Xia", "year": 1818, "suppressed": not by_staff}])
    assert public_titles(library) == ["Moss gardens"]


def test_a_renumbered_last_row_is_still_linked(library):
    add(library, numbered(books := shelf(20)))
    library.remove("r20")
    assert (add(library, numbered([*books[:18], books[19]])), len(library)) == ((0, 1, 18), 19)
