"""Tests linking rows without ids to stored records, and detecting their file's source."""

import pytest

from catalog.errors import QuestionError
from importing import add, numbered, public_titles, sheet, shelf

BOOKS = [
    {"title": "Peat fires of the north", "author": "Li, Xia", "year": 2001},
    {"title": "Salt roads", "author": "Varga, Ilse", "year": 1962},
    {"title": "Lantern keepers", "author": "Quill, Odile", "year": 1975},
]
SOURCES = pytest.mark.parametrize("source", [None, "shelf"])


def with_cells(books, **cells):
    """The books with these cells set. A cell may be a function of the row's position."""
    return [
        book | {name: cell(n) if callable(cell) else cell for name, cell in cells.items()}
        for n, book in enumerate(books)
    ]


@SOURCES
@pytest.mark.parametrize(
    "change",
    [
        {"year": 2002},
        {"title": "Peat fries of the north"},
        {"title": "The peat-fires of the North", "year": 2002},
        {"author": "Anonymous"},
        {"isbn": "097111224X"},
    ],
)
def test_a_row_of_the_whole_source_is_corrected_in_place(library, source, change):
    add(library, BOOKS, source=source)
    corrected = [BOOKS[0] | change, *BOOKS[1:]]
    assert add(library, corrected, source=source) == (0, 1, 2)
    assert add(library, corrected, source=source) == (0, 0, 3)


@SOURCES
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            with_cells(BOOKS[:1] * 2, volume=lambda n: n + 1),
            with_cells(BOOKS[:1] * 2, volume=lambda n: n + 3),
        ),
        (with_cells(shelf(30), vol=1), with_cells(shelf(30), vol=2)),
        (
            with_cells(BOOKS, location="North", barcode=lambda n: n),
            with_cells(BOOKS, location="South", barcode=lambda n: n + 900),
        ),
        (
            with_cells(BOOKS[:1], type="Text", language="en"),
            with_cells(BOOKS[:1], type="Sound", language="de"),
        ),
        (BOOKS, [*BOOKS[1:], BOOKS[0] | {"title": "Peat fires of the north revisited"}]),
        (BOOKS, [*BOOKS[1:], BOOKS[0] | {"author": "Okoro, Ada"}]),
        (
            [BOOKS[0] | {"publisher": "Fen Press"}, *BOOKS[1:]],
            [BOOKS[0] | {"publisher": "Harbour Books", "year": 2020}, *BOOKS[1:]],
        ),
        (BOOKS, [*BOOKS[1:], *with_cells(BOOKS[:1] * 2, year=lambda n: 2020 + n)]),
        (BOOKS, [*BOOKS, BOOKS[1] | {"year": 2020}]),
    ],
)
def test_other_items_replace_nothing(library, source, first, second):
    add(library, first, source=source)
    assert add(library, second, source=source)[:2] == (sum(row not in first for row in second), 0)
    assert [add(library, rows, source=source)[:2] for rows in (first, second)] == [(0, 0)] * 2


@pytest.mark.parametrize("column", ["Inventarnummer", "location", "year"])
def test_a_short_list_that_differs_throughout_is_a_question_and_overwrites_nothing(library, column):
    first, second = (
        with_cells(BOOKS, **{column: lambda n, base=base: base + n}) for base in (1900, 2000)
    )
    add(library, first)
    with pytest.raises(QuestionError):
        add(library, second)
    report = library.add(second, source="records", cluster=False)
    assert (report.added, report.files[0].doubtful) == (3, 3)
    library.undo_import()
    assert add(library, second, source="records", sync=True) == (0, 3, 0)


def test_a_collection_in_ten_files_keeps_every_item_of_one_title(library):
    for part in range(10):
        same_titles = with_cells(BOOKS, url=f"https://example.org/{part}")
        assert add(library, shelf(20, part) + same_titles, source="all") == (23, 0, 0)


def test_one_of_several_files_comes_again_with_corrections(library):
    for part in range(5):
        add(library, shelf(20, part), source="all")
    again = with_cells(shelf(20, 2), notes="on loan")
    again[0]["year"] = 1800
    assert add(library, again) == (0, 20, 0)


@SOURCES
def test_a_change_of_status_is_an_update_and_revives_nothing(library, source):
    add(library, with_cells(BOOKS, status="on order"), source=source)
    library.remove("r3")
    assert add(library, with_cells(BOOKS, status="available"), source=source) == (0, 3, 0)
    assert len(library) == 2


def without(row, name):
    return {key: cell for key, cell in row.items() if key != name}


RESTYLINGS = {
    "location": lambda rows: [
        r | {"location": r["location"].replace("Annexe", "Loft")} for r in rows
    ],
    "every location": lambda rows: with_cells(rows, location="Depot"),
    "column dropped": lambda rows: [without(row, "call number") for row in rows],
    "call numbers": lambda rows: [
        row | {"call number": f"REF {row['call number']}"} for row in rows
    ],
    "id added": numbered,
    "column added": lambda rows: with_cells(rows, subject="Moss"),
    "heading": lambda rows: [without(r, "author") | {"Creator": r["author"]} for r in rows],
}


@pytest.mark.parametrize("first", RESTYLINGS)
@pytest.mark.parametrize("second", ["location", "call numbers", "id added"])
def test_a_restyled_sheet_updates_at_once_or_after_a_question(library, tmp_path, first, second):
    books = shelf(90)
    books += with_cells(books[:10], notes="second copy")
    add(library, sheet(tmp_path / "stock.csv", books))
    path = sheet(tmp_path / "later.csv", RESTYLINGS[first](RESTYLINGS[second](books)))
    try:
        added, *_ = add(library, path)
    except QuestionError as question:
        assert f"catalog add {path} --source stock.csv" in str(question)
        assert f"catalog add {path} --new-source" in str(question)
        added, *_ = add(library, path, source="stock.csv")
    assert (added, len(library), add(library, path)) == (0, 100, (0, 0, 100))


def test_many_small_corrections_are_all_updates(library):
    books = shelf(200)
    books[0]["author"] = books[1]["author"] = "Anonymous"
    add(library, books)
    later = shelf(200)
    for n in range(2, 20):
        typo = [("'", "’"), ("'", ""), ("The ", ""), ("book", "boko")][n % 4]
        later[n]["title"] = later[n]["title"].replace(*typo)
    assert add(library, later) == (0, 20, 180)


def test_a_barcode_follows_a_copy_through_any_change(library):
    copies = with_cells(BOOKS[:1] * 2, barcode=lambda n: 100 + n, location="North")
    add(library, [*copies, *shelf(10)], source="shelf")
    moved = copies[1] | {"location": "South", "year": 1999}
    assert add(library, [moved], source="shelf") == (0, 1, 0)
    assert library.record("r2").location == "South"


@pytest.mark.parametrize("change", [{"year": 1976}, {"title": "Lantern keeprs"}])
def test_a_possible_link_to_a_withdrawn_record_is_not_published(library, change):
    add(library, BOOKS + shelf(10), source="shelf")
    library.remove("r3")
    similar = [BOOKS[2] | change]
    (report,) = library.add(similar, source="shelf", cluster=False).files
    assert (report.added, report.withdrawn, len(library)) == (0, 1, 12)
    assert [(pair.other, pair.is_held) for pair in report.pairs] == [("r3", True)]
    assert (add(library, similar, source="shelf"), len(library)) == ((0, 0, 1), 12)
    assert library.reinstate(report.pairs[0].id) == 1


def test_one_work_in_common_does_not_join_two_sources(library):
    add(library, BOOKS)
    report = library.add([BOOKS[0] | {"abstract": "Bogs burn."}, *shelf(3)], cluster=False)
    assert (report.added, [d.ids for d in report.duplicates]) == (4, [("r1", "r4")])


def test_a_file_that_repeats_a_fair_part_of_a_source_is_a_question(library):
    add(library, shelf(40))
    before, later = public_titles(library), shelf(40)[:12] + shelf(28, seed=1)
    with pytest.raises(QuestionError, match="40 records in records, 12 are already"):
        add(library, later)
    assert (public_titles(library), len(library.imports())) == (before, 1)
    assert library.preview(later)[0].question.source == "records"
    assert add(library, later, new_source=True) == (40, 0, 0)


def test_a_file_that_repeats_two_sources_is_a_question(library):
    for seed in (1, 2):
        add(library, shelf(10 * seed, seed), source=f"branch {seed}")
    with pytest.raises(QuestionError, match=r"'branch 2'.*'branch 1' too"):
        add(library, shelf(10, 1) + shelf(20, 2))


@pytest.mark.parametrize("column", ["Branch", "Zweigstelle"])
def test_two_branches_in_one_import_do_not_overwrite_each_other(library, column):
    books = shelf(30)
    west, east = (
        with_cells(books[:20], **{column: "West"}),
        with_cells(books[10:], **{column: "East"}),
    )
    assert add(library, west, east, source="all") == (40, 0, 0)
    assert add(library, west, east, source="all", sync=True) == (0, 0, 40)


def test_another_branch_is_a_question(library):
    add(library, with_cells(BOOKS[:2], Branch="West"))
    with pytest.raises(QuestionError):
        add(library, with_cells(BOOKS[1:], Branch="East"))


@pytest.mark.parametrize(("standing", "issues"), [(1, 1), (0, 12), (20, 12)])
def test_next_years_issues_replace_nothing(library, standing, issues):
    for year in (1990, 1991):
        add(
            library,
            shelf(standing) + with_cells(shelf(issues, seed=1), year=year),
            source="reports",
        )
    assert len(library) == standing + 2 * issues


def test_a_record_that_returns_changed_is_the_same_record(library):
    add(library, books := with_cells(BOOKS, abstract="Old."))
    add(library, books[1:], sync=True)
    add(library, [books[0] | {"abstract": "New."}, *books[1:]], sync=True)
    assert (library.record("r1").abstract, len(library)) == ("New.", 3)
