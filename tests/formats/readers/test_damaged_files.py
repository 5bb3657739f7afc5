"""Tests that the content of damaged or unusual files is read or reported, never silently lost."""

import json
import tracemalloc

import pytest

from archives import zipped

A, B, C = ({"title": title} for title in "ABC")


@pytest.mark.parametrize(
    "content",
    [
        {"books": [A], "articles": [B, C]},
        {"items": [A], "more": {"deeper": {"maps": [B]}, "by id": {"7": C}}},
        {"shelves": [{"name": "x", "books": [A, B]}, {"name": "y", "books": [C]}]},
        {"pages": [[A, B], [C]], "links": [{"title": "Next page"}], "tags": ["x"]},
        [[A], [B, C]],
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_every_array_of_records_is_read(read, content, indent):
    result = read(json.dumps(content, indent=indent), "a.json")
    assert (result.titles, result.rejects, result.notices) == (["A", "B", "C"], [], [])


def test_titled_objects_that_are_not_read_as_records_are_reported(read):
    beside = read(json.dumps({"books": [A], "featured": B}))
    assert (beside.titles, [n.place for n in beside.notices]) == (["A"], ["line 1, featured"])
    untitled = read(json.dumps({"books": [A], "maps": [{"Werk": "B"}]}))
    assert [notice.place for notice in untitled.notices] == ["line 1, maps"]
    inside = read(json.dumps({"title": "Stock", "books": [A, B]}))
    assert "'books'" in inside.notices[0].cause
    late = read(json.dumps({"a": [A], "b": [{"x": 1}] * 20 + [B]}))
    assert (late.titles, len(late.rejects)) == (["A", "B"], 20)


def test_wrappers_nested_without_end_are_rejected(read):
    result = read('{"a": [' * 450 + '{"title": "A"}' + "]}" * 450 + '\n{"title": "B"}', "a.jsonl")
    assert (result.titles, len(result.rejects)) == (["B"], 1)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    ("rows", "titles"),
    [
        ('b9,"Moss,Varga\nb10,Ferns,Oak\nb11,Disc 12",Ash', ['"Moss', "Ferns", 'Disc 12"']),
        ('a,"Moss,Varga\nb,Ferns,Oak"', ['"Moss', "Ferns"]),
        ('1,"Moss,Varga\n\n2,Ferns\n3,Disc 12",Ash', ['"Moss', "Ferns", 'Disc 12"']),
    ],
)
def test_two_stray_quotes_swallow_no_rows(read, separator, rows, titles):
    result = read(f"id,title,author\n{rows}\n4,Dune,Herbert\n".replace(",", separator), "a.csv")
    assert (result.titles, [n.place for n in result.notices]) == ([*titles, "Dune"], ["line 2"])


def test_a_cell_whose_lines_could_be_rows_stays_whole_and_is_reported(read):
    result = read('id,title,abstract\n1,Moss,"Soft\ngreen, wet, and old"\n2,Peat,"A\nB, C"\n')
    assert [r.abstract for r in result.records] == ["Soft\ngreen, wet, and old", "A\nB, C"]
    assert [notice.place for notice in result.notices] == ["line 2"]


@pytest.mark.parametrize("tag", ["<font size=2>", "<div>", "<ul><li>", "<nav>", "<button>"])
def test_unclosed_tags_lose_no_text(read, tag):
    words = [f"w{number}" for number in range(3000)]
    page = "".join(f"{tag}{word} <script>x</script><br>" for word in words)
    assert read(f"<html><title>List</title><nav>Menu</nav>{page}").one.text.split() == words


@pytest.mark.parametrize(
    "body",
    [
        "<main hidden>x</main><main>One</main>x<main>Two</main>",
        "<main></main><p>One<p>Two",
        "<head><title>T</title><article>One</article><p>Two",
    ],
)
def test_all_of_the_main_content_is_read(read, body):
    assert read(f"<html>{body}").one.text == "One\nTwo"


@pytest.mark.parametrize("opening", ["<!--", "<script>", "<style>"])
def test_a_tag_that_hides_the_rest_of_a_page_is_reported(read, opening):
    result = read(f"<html><!-- <script> --><p>One{opening}<p>Two")
    assert (result.one.text, result.notices[0].cause.split()[0]) == ("One", opening)


def test_the_notes_of_a_word_document_are_part_of_its_text(read):
    parts = {"word/document.xml": "Moss", "word/footnotes.xml": "Soft", "word/endnotes.xml": "Wet"}
    xml = {name: f"<d><p><r><t>{text}</t></r></p></d>".encode() for name, text in parts.items()}
    assert read(zipped(**xml), "a.docx").one.text == "Moss\nSoft\nWet"


@pytest.mark.parametrize(
    ("name", "whole", "without_opening_tag"),
    [
        ("a.ris", "TY  - BOOK\nTI  - {}\nER  - \n\n", "TI  - {}\nER  - \n\n"),
        ("a.ris", "TY  - BOOK\nTI  - {}\nER  - \n", "TI  - {}\nTY  - BOOK\nER  - \n"),
        ("a.ciw", "PT J\nTI {}\nER\n\n", "TI {}\nER\n\n"),
        ("a.mrk", "=LDR  00000nam\n=245  00$a{}\n\n", "=001  7\n=245  00$a{}\n\n"),
    ],
)
def test_a_record_without_its_opening_tag_is_read(read, name, whole, without_opening_tag):
    result = read(
        "".join(map(str.format, [without_opening_tag, whole] * 2 + [without_opening_tag], "ABCDE")),
        name,
    )
    assert (result.titles, result.rejects) == (list("ABCDE"), [])


def test_markup_in_a_subfield_loses_no_text(read):
    field = '<datafield tag="245"><subfield code="a">On <i>Sphagnum</i> moss</subfield></datafield>'
    assert read(f"<record>{field}</record>").one.title == "On Sphagnum moss"


def test_a_bibtex_entry_without_its_at_sign_is_rejected(read):
    result = read("@book{a, title={A}}\n% title = {Off}\n@book{c, title={C}}\nbook{b,\n title={B}}")
    assert (result.titles, [reject.place for reject in result.rejects]) == (["A", "C"], ["line 4"])


DOUBLING = '@string{s0="xxxxxxxxxx"}\n' + "".join(
    f"@string{{s{n + 1}=s{n}#s{n}}}\n" for n in range(22)
)
LONG = "word " * 40_000


@pytest.mark.parametrize(
    ("top", "entry"),
    [
        (DOUBLING, "@book{b, title=s22}"),
        (f"@string{{s={{{LONG}}}}}\n", "@book{b, title={B}, abstract=s}"),
        (f"@book{{p, title={{{LONG}}}}}\n", "@inbook{b, title={B}, crossref={p}}"),
    ],
    ids=["doubling", "string", "crossref"],
)
def test_bibtex_expands_only_so_far_and_its_other_entries_load(read, top, entry):
    last = "@book{z, title={Moss}, publisher=fen}"
    text = top + "@string{fen={Fen}}\n" + f"{entry}\n" * 500 + last
    read(last)  # So that importing the parser is not measured.
    tracemalloc.start()
    result = read(text, "a.bib")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30_000_000
    assert (result.titles[-1], result.records[-1].publisher) == ("Moss", "Fen")
    assert len(result.rejects) > 490
    assert "@string or crossref" in result.rejects[0].cause
