import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.record import Record
from catalog.store import importing, records
from catalog.store.database import Database
from support import found, records_on, titled

MOSS = {"id": "1", "title": "Moss gardens", "authors": ["Varga, Ilse"], "year": 1990}
BOOKS = [
    {"title": "Peat fires of the north", "authors": ["Li, Xia"], "year": 2001},
    {"title": "Salt roads", "authors": ["Varga, Ilse"], "year": 1962},
    {"title": "Lantern keepers", "authors": ["Quill, Odile"], "year": 1975},
]


def add(library, *inputs, **options):
    report = library.add(*inputs, cluster=False, **options)
    return report.added, report.updated, report.unchanged


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def test_one_record_twice_then_corrected_then_another_book_of_that_title(library):
    assert add(library, [MOSS, MOSS]) == (1, 0, 1)
    assert add(library, [MOSS | {"title": "Moss garden", "year": 1991}]) == (0, 1, 0)
    assert library.record("r1").year == 1991
    assert add(library, [MOSS | {"id": "2", "authors": ["Li, Xia"]}]) == (1, 0, 0)
    with library.reading() as reader:
        assert [old.year for old in records.all_versions(reader.db, 1)[:-1]] == [1990]


def test_a_corrected_export_under_a_new_name_updates(library, tmp_path):
    add(library, save(tmp_path / "may.csv", "id,title\n1,Moss gardnes\n2,Peat\n"))
    june = save(tmp_path / "june.tsv", "title\tid\nPeat\t2\nMoss gardens\t1\nSalt\t3\n")
    assert add(library, june) == (1, 1, 1)
    assert (library.record("r1").title, library.status().sources) == ("Moss gardens", ["may.csv"])


@pytest.mark.parametrize("source", [None, "one and the same"])
def test_unrelated_files_that_number_their_rows_alike_are_both_kept(library, source):
    add(library, titled("Moss", "Report 1990", "Salt"), source=source)
    assert add(library, titled("Bees", "Report 2005", "Violins"), source=source) == (3, 0, 0)


def test_two_works_with_one_key_are_both_kept_and_each_is_updated(library):
    other = {"id": "1", "title": "Peat fires"}
    assert library.add([MOSS, other], cluster=False).files[0].shared_ids == 1
    assert add(library, [other | {"year": 2001}, MOSS]) == (0, 1, 1)
    assert (library.record("r1").year, library.record("r2").year) == (1990, 2001)


@pytest.mark.parametrize(
    "change", [{"year": 2002}, {"title": "Peat fries of the north"}, {"isbn": "097111224X"}]
)
def test_a_record_without_an_id_is_corrected_in_place(library, change):
    add(library, BOOKS)
    corrected = [BOOKS[0] | change, *BOOKS[1:]]
    assert add(library, corrected) == (0, 1, 2)
    assert add(library, corrected) == (0, 0, 3)


def test_a_new_edition_without_an_id_replaces_nothing(library):
    add(library, BOOKS, source="shelf")
    assert add(library, [BOOKS[0] | {"year": 2020}], source="shelf") == (1, 0, 0)
    assert add(library, [*BOOKS, BOOKS[1] | {"year": 2020}]) == (1, 0, 3)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"location": "Main library"}, {"location": "Harbour branch"}),
        ({"abstract": "Worth reading twice."}, {}),
        ({"notes": "Lent to Odile"}, {"notes": "Spine is loose"}),
    ],
)
def test_two_lists_of_the_same_works_do_not_write_over_each_other(library, first, second):
    lists = [[book | extra for book in BOOKS[:2]] + BOOKS[2:] for extra in (first, second)]
    assert [add(library, books) for books in lists] == [(3, 0, 0), (3, 0, 0)]
    assert [add(library, books) for books in lists] == [(0, 0, 3), (0, 0, 3)]
    assert len(library.duplicates()) == 3


def test_an_export_without_ids_may_gain_a_column_and_lose_a_note(library):
    add(library, [book | {"notes": "Spine is loose", "loans": 1} for book in BOOKS])
    later = [book | {"notes": "Spine is loose", "loans": 2, "subject": "Roads"} for book in BOOKS]
    assert add(library, [later[0] | {"notes": ""}, *later[1:]]) == (0, 3, 0)


def test_another_edition_in_a_like_list_replaces_nothing(library):
    add(library, [BOOKS[0] | {"publisher": "Fen Press"}, *BOOKS[1:]])
    reprint = BOOKS[0] | {"publisher": "Harbour Books", "year": 2020}
    assert add(library, [reprint, *BOOKS[1:]]) == (1, 0, 2)


def test_unsigned_namesakes_in_unrelated_files_are_both_kept(library):
    for theme in ("bees", "whales"):
        abstract = " ".join(f"{theme}{n}" for n in range(20))
        assert add(library, [{"id": 1, "title": "Report", "abstract": abstract}]) == (1, 0, 0)


def test_one_work_in_common_does_not_join_two_sources(library):
    add(library, BOOKS)
    others = [{"title": title} for title in ("Bees", "Ice", "Bows")]
    report = library.add([BOOKS[0] | {"abstract": "Bogs burn."}, *others], cluster=False)
    assert (report.added, [d.ids for d in report.duplicates]) == (4, [("r1", "r4")])


def test_an_edited_document_is_updated_and_a_namesake_is_not(library, tmp_path):
    text = "Notes\n" + " ".join(record["abstract"] for record in records_on("bees"))
    add(library, save(tmp_path / "a" / "notes.txt", text))
    assert add(library, save(tmp_path / "a" / "notes.txt", f"{text} More.")) == (0, 1, 0)
    assert add(library, save(tmp_path / "b" / "notes.txt", "Notes\nRosin, spruce.")) == (1, 0, 0)


def test_a_change_to_any_marc_subfield_is_an_update(library, tmp_path):
    text = "=LDR  00000nam a2200000 a 4500\n=001  7\n=245  10$aMoss /$cby Ilse.\n"
    add(library, save(tmp_path / "a.mrk", text))
    assert add(library, save(tmp_path / "a.mrk", text.replace("Ilse", "I. Varga"))) == (0, 1, 0)


def test_an_update_does_not_revive_a_withdrawn_record(library):
    add(library, [MOSS])
    assert library.remove("r1") == 1
    assert add(library, [MOSS | {"year": 1991}]) == (0, 1, 0)
    assert found(library, "moss") == []
    library.reinstate("r1")
    assert (found(library, "moss"), library.record("r1").year) == (["Moss gardens"], 1991)


WORKS = st.builds(
    Record,
    source_id=st.sampled_from(["", "1", "2"]),
    title=st.sampled_from(["Moss", "Moss gardens", "Peat", "Salt"]),
    year=st.sampled_from([None, 1990]),
)


@settings(max_examples=200)
@given(st.lists(st.lists(WORKS, min_size=1, max_size=6), min_size=1, max_size=3))
def test_every_record_is_counted_and_kept_and_a_repeat_changes_nothing(tmp_path, files):
    with Database(tmp_path / "absent").reading() as db:
        for file in files:
            merge = importing.merge(db, file, None, "file", "table")
            assert len(merge.added) + len(merge.updated) + merge.unchanged == len(file)
            assert importing.merge(db, file, merge.source, "file", "table").unchanged == len(file)
        kept = [v for n in records.live_numbers(db) for v in records.all_versions(db, n)]
        assert set(map(records.encode, kept)) == {records.encode(r) for f in files for r in f}
