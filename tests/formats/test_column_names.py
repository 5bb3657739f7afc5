"""Tests that exporters are recognised by their column names, and that the docs list the names."""

import pytest

from catalog.formats.column_names import COMMON_COLUMNS
from support import ROOT


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "Key,Item Type,Author,Title,Manual Tags,Notes\nK1,bookSection,A; B,Moss,peat,secret",
            {"source_id": "K1", "type": "Chapter", "authors": ("A", "B"), "subjects": ("peat",)},
        ),
        (
            'Authors,Title,Source title,EID\n"Varga I., Li X.",Moss,Bogs,2-s2.0-1',
            {"source_id": "2-s2.0-1", "authors": ("Varga I.", "Li X."), "publisher": "Bogs"},
        ),
        (
            'PMID,Title,Authors,Journal/Book\n7,Moss,"Varga IM, Li XY.",Bogs',
            {"identifiers": ("pmid:7",), "authors": ("Varga IM", "Li XY"), "publisher": "Bogs"},
        ),
        (
            'Book Id,Title,Author,Additional Authors,ISBN\n5,Moss,A,"B C, D E","=""097111224X"""',
            {"source_id": "5", "authors": ("A", "B C", "D E"), "identifiers": ("isbn:097111224X",)},
        ),
        (
            "authors,author_sort,title,comments,pubdate\nA & B,x,Moss,<p>Soft</p>,0101-01-01",
            {"authors": ("A", "B"), "abstract": "Soft", "year": None},
        ),
        (
            "id,dc.title[en],dc.contributor.author,dc.description.provenance\n9,Moss,A||B,secret",
            {"source_id": "9", "authors": ("A", "B"), "abstract": ""},
        ),
        (
            "Text#,Issued,Title,LoCC\n3,1999-01-01,Moss,QK",
            {"source_id": "3", "year": None, "call_number": "QK"},
        ),
        (
            'Authors,Author Full Names,Article Title,UT (Unique WOS ID)\nLi X,"Li, Xia",Moss,WOS:1',
            {"source_id": "WOS:1", "authors": ("Li, Xia",)},
        ),
        ("001,008,245 $a$b\n4,140722s1962,Moss /", {"source_id": "4", "year": 1962}),
        ("PT\tAU\tTI\tPY\nJ\tVarga, I\tMoss\t2001", {"authors": ("Varga, I",), "year": 2001}),
    ],
)
def test_a_program_is_known_by_its_columns(read, text, fields):
    record = read(text, "export.csv").one
    assert record.title == "Moss"
    assert {name: getattr(record, name) for name in fields} == fields


def test_the_manual_lists_every_common_column_name():
    manual = (ROOT / "docs" / "importing.md").read_text(encoding="utf-8")
    for target, names in COMMON_COLUMNS.names.items():
        assert f"| `{target}` | {names.replace('+', '')} |" in manual
