"""Tests that deleted, suppressed and absent records and private columns stay out of public view."""

import pytest

from catalog import CatalogError
from catalog.errors import QuestionError
from importing import add, marc, numbered, public_titles, save, sheet, shelf
from support import found

SUPPRESSED = "=942  \\\\$n1\n"
PATRONS = [
    {"id": n, "title": title, "description": f"Lost by Zebulon {n}"}
    for n, title in enumerate(["Moss", "Ferns", "Dunes"])
]


def oai(*records, token=""):
    return f"<OAI-PMH><ListRecords>{''.join(records)}{token}</ListRecords></OAI-PMH>"


def harvested(id, title=None, form="dc"):
    status = "" if title else ' status="deleted"'
    content = {
        "dc": f"<dc><title>{title}</title></dc>",
        "marc": f'<record><leader>00000nam a2200000 a 4500</leader><controlfield tag="001">{id}'
        f'</controlfield><datafield tag="245"><subfield code="a">{title}</subfield></datafield>'
        "</record>",
    }
    metadata = f"<metadata>{content[form]}</metadata>" if title else ""
    return (
        f"<record><header{status}><identifier>oai:x:{id}</identifier></header>{metadata}</record>"
    )


def test_deleted_and_suppressed_marc_is_never_public(library, tmp_path):
    path = tmp_path / "a.mrk"
    add(
        library,
        save(path, marc(1, "Moss", "d") + marc(2, "Ferns", more=SUPPRESSED) + marc(3, "Ice")),
    )
    assert public_titles(library) == ["Ice"]
    report = library.add(save(path, marc(2, "Ferns") + marc(3, "Ice", "d")))
    assert (report.withdrawn, report.reinstated, public_titles(library)) == (1, 1, ["Ferns"])
    assert library.add(save(path, marc(2, "Ferns", more=SUPPRESSED))).withdrawn == 1
    add(library, [{"id": 2, "title": "Ferns", "location": "Annexe"}])
    assert len(library) == 0


@pytest.mark.parametrize(("statuses", "count"), [("nd", 0), ("dn", 1)])
def test_the_last_status_of_a_record_in_a_file_counts(library, tmp_path, statuses, count):
    add(library, save(tmp_path / "a.mrk", "".join(marc(1, "Moss", status) for status in statuses)))
    assert len(library) == count


@pytest.mark.parametrize("form", ["dc", "marc"])
def test_an_oai_deletion_finds_its_source_and_record(library, tmp_path, form):
    add(
        library,
        save(tmp_path / "a.xml", oai(harvested(1, "Moss", form), harvested(2, "Ice", form))),
    )
    report = library.add(save(tmp_path / "b.xml", oai(harvested(1), harvested(9))))
    assert (report.withdrawn, public_titles(library), len(library.sources())) == (1, ["Ice"], 1)


def test_a_sync_withdraws_what_is_gone_and_brings_back_what_returns(library):
    for books in (numbered(shelf(20)), shelf(20, seed=1)):
        source = books[0]["title"]
        add(library, books, source=source)
        size = len(library)
        library.remove(library.search(books[1]["title"]).hits[0].id)
        report = library.add(books[3:], source=source, sync=True)
        assert (report.as_json()["withdrawn"], len(library)) == (2, size - 3)
        report = library.add(books, source=source, sync=True)
        assert (report.added, report.reinstated, len(library)) == (0, 2, size - 1)


def test_a_sync_of_several_files_takes_them_together(library, tmp_path):
    books = numbered(shelf(20))
    add(library, books, source="shelf")
    parts = sheet(tmp_path / "a.csv", books[:9]), sheet(tmp_path / "b.csv", books[10:])
    assert library.add(*parts, source="shelf", sync=True).withdrawn == 1


@pytest.mark.parametrize(("size", "left"), [(100, 70), (12, 4), (3, 1)])
def test_a_sync_that_would_withdraw_much_needs_force(library, size, left):
    add(library, books := numbered(shelf(size)), source="shelf")
    later = [book | {"year": 1800} for book in books[:left]]
    before = list(library.export())
    with pytest.raises(QuestionError, match=f"withdraw {size - left} of the {size} .*--force"):
        add(library, later, source="shelf", sync=True)
    assert list(library.export()) == before
    assert library.add(later, source="shelf", sync=True, force=True).withdrawn == size - left


def test_a_sync_does_not_take_an_unreadable_record_for_a_missing_one(library, tmp_path):
    rows = [f"{n},Book {n}\n" for n in range(20)]
    add(library, save(tmp_path / "a.csv", "id,title\n" + "".join(rows)), source="shelf")
    broken = save(tmp_path / "a.csv", "id,title\n0,Book, 0\n" + "".join(rows[1:]))
    with pytest.raises(QuestionError, match="could not be read"):
        add(library, broken, source="shelf", sync=True)
    add(library, broken, source="shelf")
    save(broken, "id,title\n0,Book, 0\n" + "".join(rows[2:]))
    assert library.add(broken, source="shelf", sync=True).withdrawn == 2


def test_one_page_of_a_harvest_is_not_the_whole_source(library, tmp_path):
    records = [harvested(n, f"Thesis {n}") for n in range(20)]
    add(library, save(tmp_path / "a.xml", oai(*records)), source="theses")
    page = save(tmp_path / "b.xml", oai(*records[1:], token="<resumptionToken>b</resumptionToken>"))
    with pytest.raises(QuestionError, match="one page"):
        add(library, page, source="theses", sync=True)


@pytest.mark.parametrize("source", [None, "loans"])
@pytest.mark.parametrize("given", [list, iter, None])
def test_a_private_column_stays_private(library, tmp_path, source, given):
    def file():
        return given(PATRONS) if given else sheet(tmp_path / "a.csv", PATRONS)

    add(library, file(), source=source, columns={"Description": "private"})
    assert (add(library, file(), source=source), found(library, "zebulon")) == ((0, 0, 3), [])
    assert library.sources()[0].mapping == {"Description": "private"}
    add(library, file(), source=source, columns={"description": "abstract"})
    assert len(found(library, "zebulon")) == 3


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_column_made_private_afterwards_leaves_all_of_the_source(library, has_ids):
    rows = [row | ({} if has_ids else {"id": ""}) for row in PATRONS]
    add(library, rows, source="loans")
    assert add(library, rows[:1], source="loans", columns={"description": "private"}) == (0, 3, 0)
    assert found(library, "zebulon") == []
    assert library.record("r3").columns == {"description": "Lost by Zebulon 2"}


def test_a_file_that_cannot_be_read_without_its_mapping_finds_it(library, tmp_path):
    path = save(tmp_path / "a.csv", "Werk;Verfasser\nSalz;Varga, Ilse\nMoos;Li, Xia\n")
    add(library, path, columns={"Werk": "title", "Verfasser": "authors"})
    assert add(library, save(path, path.read_text() + "Torf;Li, Xia\n")) == (1, 0, 2)
    assert add(library, save(path, "Werk\nFarne\n"), source="A.csv") == (1, 0, 0)
    with pytest.raises(CatalogError, match="no column is called title"):
        add(library, save(path, "Werk;Verfasser\nBienen;Okoro, Ada\n"))


def test_a_record_is_withdrawn_by_the_id_that_its_source_gave(library):
    add(library, [{"id": "7", "title": "Moss"}, {"id": "r3", "title": "Ferns"}], source="a")
    add(library, [{"id": "7", "title": "Ice"}, {"id": "8", "title": "Bees"}], source="b")
    with pytest.raises(CatalogError, match="r1 in 'a', r3 in 'b'"):
        library.remove("8", "7")
    assert (library.remove("8"), library.remove("7", "r3", source="a")) == (1, 2)
    assert public_titles(library) == ["Ice"]
    assert library.reinstate("7", source="a") == 1


@pytest.mark.parametrize("error", [FileNotFoundError(2, "Mine"), ValueError("Mine")])
def test_an_error_of_the_callers_iterable_comes_out_as_it_is(library, error):
    def rows():
        yield {"title": "Moss"}
        raise error

    with pytest.raises(type(error)) as raised:
        library.add(rows())
    assert (raised.value, len(library)) == (error, 0)


def test_a_correction_of_a_column_goes_private_with_it(library):
    add(library, PATRONS)
    library.correct("r1", {"abstract": "Lost by Zebulon Quill"})
    add(library, PATRONS, columns={"description": "private"})
    assert found(library, "zebulon") == []
    assert library.record("r1").columns == {"description": "Lost by Zebulon Quill"}


@pytest.mark.parametrize("source", [None, "records"])
def test_a_private_column_stays_so_under_a_new_heading(library, source):
    add(library, PATRONS, columns={"description": "private"})
    renamed = [{"id": r["id"], "title": r["title"], "Summary": r["description"]} for r in PATRONS]
    for _ in range(2):
        add(library, renamed, source=source)
        assert found(library, "zebulon") == []


def test_a_new_source_says_that_it_publishes_what_another_keeps_private(library):
    add(library, PATRONS, columns={"description": "private"})
    (file,) = library.add([{"title": "Ice", "description": "Cold."}]).files
    assert "private in 'records'" in file.notices[0].cause


def test_going_back_does_not_publish_a_private_column_unasked(library):
    add(library, PATRONS)
    add(library, [PATRONS[0] | {"title": "Mosses"}], columns={"description": "private"})
    library.restore_version("r1", 1)
    with pytest.raises(QuestionError, match="'description' public again"):
        library.undo_import()
    assert (found(library, "zebulon"), library.record("r1").title) == ([], "Moss")


@pytest.mark.parametrize(
    ("cell", "count"),
    [("2024-03-01", 0), ("1 Mar 2024", 0), ("Ja", 0), ("✓", 0), ("no", 1), ("0", 1)],
)
def test_a_withdrawn_column_is_read_as_people_fill_it(library, cell, count):
    assert add(library, [{"title": "Moss", "Withdrawn": cell}])[0] == count


def test_an_export_from_before_does_not_publish_a_private_column(library):
    add(library, PATRONS)
    old = next(library.export())
    add(library, PATRONS, columns={"description": "private"})
    assert add(library, [old | {"abstract": "Lost by Zebulon Quill"}]) == (0, 1, 0)
    assert found(library, "zebulon") == []


def test_a_private_value_does_not_leave_under_a_second_tag(library, tmp_path):
    entry = "TY  - JOUR\nTI  - Moss\nAB  - By Zebulon\nN2  - By Zebulon\nER  - \n"
    add(library, save(tmp_path / "a.ris", entry), columns={"AB": "private"})
    assert (len(library), found(library, "zebulon")) == (1, [])


@pytest.mark.parametrize("between", ["nothing", "undo", "restore"])
def test_a_new_source_inherits_the_private_columns_of_one_of_its_name(small, tmp_path, between):
    small.backup(tmp_path / "saved.zip")
    add(small, sheet(tmp_path / "loans.csv", PATRONS[:1]), columns={"description": "private"})
    if between != "nothing":
        small.undo_import() if between == "undo" else small.restore(tmp_path / "saved.zip")
    assert add(small, sheet(tmp_path / "loans.csv", PATRONS[1:])) == (2, 0, 0)
    assert found(small, "zebulon") == []
