"""Tests of reading CSV, workbooks and JSON: encodings, separators, quoting and bad rows."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.errors import UnreadableError

ROWS = [
    ["id", "Title", "Author", "Year", "Abstract"],
    ["1", "Les écluses du Nord", "Bérard, Zoë", "1962", 'Une étude; très "détaillée".'],
    ["2", "Über die Gletscher", "Größe, Jörg", "1899", "Moränen, Firn\nund Eis für Anfänger."],
]
WORKS = [(id, title, (author,), int(year), text) for id, title, author, year, text in ROWS[1:]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def works(result):
    assert result.rejects == []
    return [(r.source_id, r.title, r.authors, r.year, r.abstract) for r in result.records]


def table(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(("end", "above"), [("\r\n", []), ("\n", [["Stock list"], []])])
def test_a_table_reads_the_same_however_it_was_saved(read, encoding, separator, end, above):
    text = table(above + ROWS, delimiter=separator, lineterminator=end)
    assert works(read(text.encode(encoding), "books.csv")) == WORKS


@given(st.lists(st.text('ab ,;"\n', min_size=1).map(lambda text: f"x{text}x"), min_size=1))
def test_quoted_cells_come_back_whole(read, texts):
    text = table([["title", "text"], *(["T", text] for text in texts)])
    assert [record.text for record in read(text, "t.csv").records] == texts


def test_a_bad_row_is_rejected_with_its_line_and_spoils_no_other(read):
    result = read('title,year\n"Open quote,1990\nA, b, c,1991\n,1992\nMoss,1993\n', "t.csv")
    assert result.titles == ['"Open quote', "Moss"]
    assert [reject.place for reject in result.rejects] == ["line 3", "line 4"]


def test_unknown_columns_are_named_and_can_be_mapped(read):
    text = "Werk;Verfasser\nSalzstraßen;Varga, Ilse\n"
    for name in ("t.csv", "t.txt"):
        with pytest.raises(UnreadableError, match=r"'Werk', 'Verfasser'.*--map"):
            read(text, name)
    record = read(text, "t.csv", columns={"werk": "title", "Verfasser": "authors"}).one
    assert (record.title, record.authors) == ("Salzstraßen", ("Varga, Ilse",))


def test_nothing_that_a_row_says_is_dropped(read):
    header = "title,author,Author 2,date,journal,publisher,url,Note,Note,location"
    record = read(f"{header}\nMoss,A,B,2020-05-03,J,P,/data/m.pdf,one,two,/home/me\n").one
    assert (record.authors, record.year, record.publisher) == (("A", "B"), 2020, "J")
    assert (record.url, record.location) == ("", "")
    assert set(record.columns.values()) == {
        *("2020-05-03", "P", "/data/m.pdf", "one", "two", "/home/me")
    }


def test_a_column_can_be_made_private(read):
    record = read("title,summary\nMoss,Ask Ilse\n", columns={"summary": "private"}).one
    assert (record.abstract, record.columns) == ("", {"summary": "Ask Ilse"})


@pytest.mark.parametrize("title", ["Écluses", "Łódź", "Соляные пути", "山村茶叶"])
def test_one_bad_byte_in_utf8_spoils_only_itself_and_is_reported(read, title):
    result = read(f"id,title\n1,{title}\n".encode() + b"2,Caf\xe9\n", "t.csv")
    assert result.titles == [title, "Caf\ufffd"]
    assert [notice.place for notice in result.notices] == ["'Caf\ufffd'"]


def test_a_guessed_encoding_is_reported(read):
    assert "--encoding" in read(table(ROWS).encode("cp1252"), "t.csv").notices[0].cause


def test_a_quote_may_follow_a_space_and_null_is_no_value(read):
    record = read('title, author, subject\n"Salt, roads", "Li, Xia", NULL\n', "t.csv").one
    assert (record.title, record.authors, record.subjects) == ("Salt, roads", ("Li, Xia",), ())


def test_accents_after_a_long_stretch_of_ascii_are_utf8(read):
    result = read("title,text\n" + f"Plain,{'word ' * 20_000}\n" * 45 + "Écluses,\n", "t.csv")
    assert (result.titles[-1], result.notices) == ("Écluses", [])


def test_every_visible_sheet_with_a_header_is_read(read):
    numbers = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in ROWS]
    sheets = {"first": [[], ["Stock"], *numbers[:2]], "sums": [["a", "b"]], "hidden": ROWS}
    result = read(workbook(**sheets, second=numbers[::2]), "books.csv")
    assert works(result) == WORKS
    assert [notice.place for notice in result.notices] == ["sheet 'sums'", "sheet 'hidden'"]


def test_a_row_of_a_workbook_is_placed_as_a_spreadsheet_shows_it(read):
    result = read(workbook(books=[[], ["title", "year"], ["Moss", 1], [None, 1990]]))
    assert [reject.place for reject in result.rejects] == ["sheet 'books', row 4"]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, OBJECTS)),
        "// stock\n" + ",\r\n".join(map(json.dumps, OBJECTS)) + ",",
        "\n".join(json.dumps(item)[:-1] + ",}" for item in OBJECTS),
        "\n".join(json.dumps(item, indent=2) for item in OBJECTS),
        json.dumps(OBJECTS),
        "// stock\n" + json.dumps(OBJECTS, indent=2),
        "[\n" + ",\n".join(map(json.dumps, OBJECTS)) + "\n]",
        json.dumps({"title": "Stock", "items": OBJECTS}),
        json.dumps({"count": 2, "books": OBJECTS}, indent=1),
        json.dumps({"response": {"docs": OBJECTS}}),
        json.dumps({item["id"]: item for item in OBJECTS}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_reads_the_same_in_any_shape(read, text, encoding):
    assert works(read(text.encode(encoding), "books.json")) == WORKS


def test_a_broken_object_spoils_no_other(read):
    lines = read('{"title": "A"}\n{"title": \n7\n{"title": "B"}\n')
    assert (lines.titles, [r.place for r in lines.rejects]) == (["A", "B"], ["line 2", "line 3"])
    array = read(json.dumps([{"title": t} for t in "AXB"], indent=2).replace('"X"', "X"))
    assert (array.titles, [r.place for r in array.rejects]) == (["A", "B"], ["item 2, line 6"])
