"""Tests of reading CSL-JSON."""

import json


def test_csl_json(read):
    item = {
        "id": "k",
        "type": "article-journal",
        "title": "On <i>Sphagnum</i>",
        "author": [
            {"family": "Dijk", "non-dropping-particle": "van", "given": "A"},
            {"literal": "B"},
        ],
        "issued": {"date-parts": [["1999", 4]]},
        "container-title": "Bogs",
        "DOI": "10.1000/182",
        "note": "Lent to a friend",
    }
    record = read(json.dumps([item])).one
    assert (record.title, record.authors, record.year) == (
        "On Sphagnum",
        ("van Dijk, A", "B"),
        1999,
    )
    assert (record.type, record.publisher) == ("Article", "Bogs")
    assert (record.identifiers, record.abstract) == (("doi:10.1000/182",), "")


def test_an_undated_csl_book_is_credited_to_its_editor(read):
    book = '[{"type": "book", "title": "Bogs", "editor": [{"family": "Li", "given": "Xia"}]}]'
    assert read(book).one.authors == ("Li, Xia",)
