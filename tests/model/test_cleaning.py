"""Tests of the cleaners that normalise raw cells into field values and identifiers."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.model import cleaning, identifiers

ISBNS = ("isbn:0306406152", "isbn:080442957X")


@pytest.mark.parametrize(
    ("clean", "cell", "value"),
    [
        (cleaning.line, " Salt\x00 \x1b[31mroads\x1b[0m\r\n", "Salt roads"),
        (cleaning.line, "E\u0301cluses", "Écluses"),
        (cleaning.line, "Le MaÃ®tre", "Le Maître"),
        (cleaning.line, "SÃO PAULO", "SÃO PAULO"),
        (cleaning.line, float("nan"), ""),
        (cleaning.prose, "One\r\nTwo\rThree", "One\nTwo\nThree"),
        (
            cleaning.without_markup,
            "<p>H<sub>2</sub>O &amp; a < b</p><p>Ice</p>",
            "H2O & a < b\nIce",
        ),
        (cleaning.unpunctuated, "Salt roads /", "Salt roads"),
        (cleaning.unpunctuated, "Salt roads.", "Salt roads"),
        (cleaning.unpunctuated, "Varga, I. M.,", "Varga, I. M."),
        (cleaning.unpunctuated, "Dykes Ltd.", "Dykes Ltd."),
        (cleaning.id_or_shelf, "12.0", "12"),
        (cleaning.id_or_shelf, "2024.10", "2024.10"),
        (cleaning.id_or_shelf, "/works/OL1W", "/works/OL1W"),
        (cleaning.id_or_shelf, "/data/scans/moss.pdf", ""),
        (cleaning.id_or_shelf, r"C:\Books\moss", ""),
        (cleaning.web_address, "file:///data/moss.pdf", ""),
        (cleaning.web_address, "https://a.example/1; https://b.example", "https://a.example/1"),
        (cleaning.values, "A; B||C\nA", ("A", "B", "C")),
        (cleaning.values, [{"name": "Ilse", "email": "i@example.org"}], ("Ilse",)),
        (cleaning.values, {"firstName": "Ilse", "lastName": "Varga"}, ("Varga, Ilse",)),
        (cleaning.line, {"name": "Stacks", "lent to": "Odile"}, "Stacks"),
        (cleaning.title, {"en": "Moss", "fr": "Mousse"}, "Moss"),
        (cleaning.prose, {"date-parts": [[None]], "raw": "May"}, "raw: May"),
        (cleaning.without_markup, "if a<b and c>d", "if a<b and c>d"),
        (cleaning.id_or_shelf, "/Volumes/Odile/books", ""),
        (cleaning.names, "Xia Li, Bo Ek, and I. M. Varga", ("Xia Li", "Bo Ek", "I. M. Varga")),
        (cleaning.names, "Le Guin, Ursula K.", ("Le Guin, Ursula K.",)),
        (cleaning.names, "Royal Dykes and Canals Board", ("Royal Dykes and Canals Board",)),
        (cleaning.names, "Li, Xia\nPeat Society,", ("Li, Xia", "Peat Society")),
        (cleaning.names, """['Li, Xia', "O'Hare, R."]""", ("Li, Xia", "O'Hare, R.")),
        (cleaning.keywords, '["bees", "wax"]', ("bees", "wax")),
        (cleaning.keywords, "bees, wax", ("bees", "wax")),
        (cleaning.keywords, "Child, Preschool; Play", ("Child, Preschool", "Play")),
        (cleaning.cited_names, "Varga IM, O'Hare RE.", ("Varga IM", "O'Hare RE")),
        (cleaning.cited_names, "Varga, I.M., Li, X.", ("Varga, I.M.", "Li, X.")),
        (cleaning.headings, "*Bees--Diseases; Peat > Maps", ("Bees -- Diseases", "Peat -- Maps")),
        (cleaning.year, "[1962?]", 1962),
        (cleaning.year, "c1955-<1957>", 1955),
        (cleaning.year, "03/04/2021", 2021),
        (cleaning.year, 2012.0, 2012),
        (cleaning.year, "9999", None),
        (cleaning.year, "12/3/59", None),
        (cleaning.languages, "fr.; German; en-GB; ger; und", ("fr", "de", "en")),
        (identifiers.isbns, "0-9711122-4-x (pbk.)", ("isbn:097111224X",)),
        (identifiers.isbns, '="978 0 9711122 4 7"', ("isbn:9780971112247",)),
        (identifiers.isbns, 971112245.0, ("isbn:0971112245",)),
        (identifiers.isbns_and_issns, "12345679 (Print)", ("issn:1234-5679",)),
        (identifiers.dois, "https://doi.org/10.1000%2F182.", ("doi:10.1000/182",)),
        (identifiers.with_schemes, "ISBN:0-9711122-4-X,lens:7", ("isbn:097111224X", "lens:7")),
        (identifiers.with_schemes, "file:/data/moss.pdf", ()),
        (identifiers.with_schemes, "0306406152; 0-8044-2957-x", ISBNS),
        (identifiers.with_schemes, "ISBN 0 306 40615 2; ISBN-10: 080442957X (pbk.)", ISBNS),
        (identifiers.with_schemes, "978-0-306-40615-7", ("isbn:9780306406157",)),
        (identifiers.with_schemes, "urn:isbn:9780306406157", ("isbn:9780306406157",)),
        (
            identifiers.with_schemes,
            "0378-5955, ISSN 2434561x",
            ("issn:0378-5955", "issn:2434-561X"),
        ),
        (identifiers.with_schemes, "0306406153; 1962-1970", ("id:0306406153", "id:1962-1970")),
        (identifiers.with_schemes, "03785955", ("id:03785955",)),
        (
            identifiers.with_schemes,
            "10.1000/a:1; DOI 10.1000/b",
            ("doi:10.1000/a:1", "doi:10.1000/b"),
        ),
        (identifiers.with_schemes, "https://doi.org/10.1000/182", ("doi:10.1000/182",)),
    ],
)
def test_a_cell_is_cleaned(clean, cell, value):
    assert clean(cell) == value


@given(st.text(st.characters()))
def test_any_text_comes_out_storable_and_stays_so(text):
    cleaned = cleaning.prose(text)
    cleaned.encode()
    assert not [c for c in cleaned if unicodedata.category(c) == "Cc" and c not in "\n\t"]
    assert cleaning.prose(cleaned) == cleaned


@given(st.lists(st.text("a \n\r\0éÃ©\u0301", max_size=3), max_size=9))
def test_cells_are_cleaned_together_as_they_are_alone(cells):
    assert list(cleaning.prose_of_each(cells)) == list(map(cleaning.prose, cells))
