"""Tests of reading the tagged formats: RIS, MEDLINE and Web of Science."""

import pytest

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
def test_ris_with_a_byte_order_mark_a_banner_and_a_wrapped_abstract(read, end):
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


def test_a_ris_chapter_loses_its_markup_and_names_its_book(read):
    record = read("TY  - CHAP\nTI  - On <i>Sphagnum</i>\nBT  - Bogs\nAB  - p&lt;.01\nER  - \n").one
    assert (record.title, record.publisher, record.abstract) == ("On Sphagnum", "Bogs", "p<.01")
