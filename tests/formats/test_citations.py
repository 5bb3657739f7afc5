import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats import latex

RIS = """\ufeffProvider: A vendor
Content: text/plain

TY  - JOUR
TI  - Salt roads
AU  - Varga, Ilse
AU  - Li, Xia
PY  - 2001///
T2  - Caravans
AB  - The first line,
the second
  and the third.
KW  - salt
trade
SN  - 1234-5679
L1  - file:///data/salt.pdf
N1  - Lent to a friend
ER  -

Record 2 of 4
TY  - BOOK
T1  - Peat fires
T2  - Bog series
PB  - Fen Press
TY  - JOUR
PY  - 1990
ER  -
TY  - GEN
TI  - Moss"""


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_ris_with_a_mark_a_banner_and_a_wrapped_abstract(read, end):
    result = read(RIS.replace("\n", end), "export.txt")
    salt, peat, _ = result.records
    assert result.titles == ["Salt roads", "Peat fires", "Moss"]
    assert salt.abstract == "The first line, the second and the third."
    assert (salt.authors, salt.subjects) == (("Varga, Ilse", "Li, Xia"), ("salt", "trade"))
    assert (salt.year, salt.type, salt.identifiers) == (2001, "Article", ("issn:1234-5679",))
    assert (salt.publisher, peat.publisher) == ("Caravans", "Fen Press")
    assert salt.columns["N1"] == "Lent to a friend"
    assert [reject.place for reject in result.rejects] == ["line 25"]


def test_records_are_whole_across_the_blocks_of_a_large_file(read):
    text = "".join(f"TY  - JOUR\nTI  - No. {n}\nAB  - {'x' * n}\nER  -\n" for n in range(1200))
    assert [len(record.abstract) for record in read(text).records] == list(range(1200))


def test_medline(read):
    record = read(
        "\nPMID- 12\nDP  - 2006 Jan\nTI  - Salt\n      roads.\nFAU - Varga, Ilse\nAU  - Varga I\n"
        "MH  - Trade/*history\nMH  - Salts, Common and\n      Rare\nAID - 10.1000/182 [doi]\n"
    ).one
    assert (record.source_id, record.title, record.year) == ("12", "Salt roads.", 2006)
    assert (record.authors, record.identifiers) == (("Varga, Ilse",), ("doi:10.1000/182",))
    assert record.subjects == ("Trade -- history", "Salts, Common and Rare")


def test_web_of_science_under_a_misleading_name(read):
    record = read(
        "FN Web of Science\nVR 1.0\nPT J\nAU Varga, I\n   Li, X\nTI Salt\n   roads\n"
        "DE salt; camel\n   trains\nEM i@example.org\nPY 2001\nUT WOS:1\nER\n\nEF",
        "saved.ris",
    ).one
    assert (record.source_id, record.title, record.year) == ("WOS:1", "Salt roads", 2001)
    assert (record.authors, record.subjects) == (("Varga, I", "Li, X"), ("salt", "camel trains"))


def test_bibtex(read):
    result = read(
        r"""% A comment
@string{fen = "Fen"}
@book{dykes,
  author = {Varga, Ilse and {Office of Dykes and Canals} and others},
  title = {{\'E}cluses \& {DNA} at 50% -- a M{\"u}ller $\alpha$ study},
  publisher = fen # " Press", month = oct, year = 1962,
  keywords = {locks}, keywords = {canals}, file = {/data/dykes.pdf},
}
@article{broken, title = {Never closed,
@incollection{dykes, title = "Same key, #1", crossref = {whole}}
@web_page{, title = {No key}}
@book{whole, title = {The whole}, year = {1970}}
"""
    )
    dykes, chapter, *_ = result.records
    assert result.titles[1:] == ["Same key, #1", "No key", "The whole"]
    assert dykes.title == "Écluses & DNA at 50% – a Müller α study"
    assert dykes.authors == ("Varga, Ilse", "Office of Dykes and Canals")
    assert (dykes.publisher, dykes.subjects) == ("Fen Press", ("locks", "canals"))
    assert dykes.columns == {"month": "oct", "file": "/data/dykes.pdf"}
    assert (chapter.year, chapter.publisher) == (1970, "The whole")
    assert [reject.place for reject in result.rejects] == ["line 9"]


@given(st.text("ab\\{}$&%#_^~é"))
def test_text_survives_latex(text):
    assert latex.to_text(latex.from_text(text)) == text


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


def test_dublin_core_from_a_repository(read):
    result = read(
        """<OAI-PMH xmlns:dc="http://purl.org/dc/elements/1.1/"><ListRecords>
<record><header status="deleted"><identifier>oai:x:1</identifier></header></record>
<record><header><identifier>oai:x:2</identifier></header><metadata><dc>
  <dc:title>Moss</dc:title><dc:title>Mousse</dc:title><dc:creator>Varga, Ilse</dc:creator>
  <dc:date>2018-05-03T18:09:08Z</dc:date><dc:date>1962</dc:date>
  <dc:description>Soft.</dc:description>
  <dc:description>Submitted by Someone (s@example.org) on 2018-05-03</dc:description>
  <dc:identifier>https://doi.org/10.1000/182</dc:identifier>
</dc></metadata></record></ListRecords></OAI-PMH>"""
    )
    record = result.one
    assert (record.source_id, record.title, record.year) == ("oai:x:2", "Moss", 1962)
    assert (record.abstract, record.identifiers) == ("Soft.", ("doi:10.1000/182",))
    assert "oai:x:1" in result.notices[0].cause


def test_a_ris_chapter_loses_its_markup_and_names_its_book(read):
    record = read("TY  - CHAP\nTI  - On <i>Sphagnum</i>\nBT  - Bogs\nAB  - p&lt;.01\nER  - \n").one
    assert (record.title, record.publisher, record.abstract) == ("On Sphagnum", "Bogs", "p<.01")


def test_an_undated_csl_book_is_credited_to_its_editor(read):
    book = '[{"type": "book", "title": "Bogs", "editor": [{"family": "Li", "given": "Xia"}]}]'
    assert read(book).one.authors == ("Li, Xia",)


def test_dublin_core_keeps_the_words_inside_markup(read):
    fields = "<title>On <i>Sphagnum</i> moss</title><description>&lt;p>Soft&lt;/p></description>"
    record = read(f'<dc xmlns="http://purl.org/dc/elements/1.1/">{fields}</dc>').one
    assert (record.title, record.abstract) == ("On Sphagnum moss", "Soft")
