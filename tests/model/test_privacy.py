"""Tests that the public view of a record does not reveal a private value through another field."""

from dataclasses import replace

import pytest

from catalog.model.privacy import PublicFields
from catalog.model.record import Record

DOI, LINK = "doi:10.1000/Ab(c)", "https://doi.org/10.1000%2Fab%28c%29"
PUBMED = "https://pubmed.example.org/31234567/"


@pytest.mark.parametrize(
    ("hidden", "fields"),
    [
        ("identifiers", {"identifiers": (DOI,), "url": LINK, "source_id": "10.1000/ab(c)"}),
        ("identifiers", {"identifiers": (DOI,), "source_id": "roe_10_1000_abc"}),
        ("identifiers", {"identifiers": ("pmid:31234567",), "url": PUBMED}),
        ("identifiers", {"identifiers": ("pmid:77",), "source_id": "77"}),
        ("identifiers", {"identifiers": ("oclc:1234567",), "source_id": "ocm01234567"}),
        ("identifiers", {"identifiers": ("isbn:9780141439518",), "source_id": "0-14-143951-3"}),
        ("url", {"url": LINK, "identifiers": (DOI,), "source_id": "doi:10.1000/ab(c)"}),
        ("url", {"url": PUBMED, "identifiers": ("pmid:31234567",), "source_id": "pmid31234567"}),
        ("url", {"url": PUBMED, "source_id": PUBMED, "location": PUBMED}),
        ("source_id", {"source_id": "84", "url": "https://example.org/ebooks/84"}),
        ("source_id", {"source_id": "Roe case.pdf", "url": "https://a.org/Roe%20case.pdf"}),
        ("source_id", {"source_id": "1998.12", "call_number": "1998.12"}),
        ("source_id", {"source_id": "0141439513", "identifiers": ("isbn:9780141439518",)}),
        ("call_number", {"call_number": "MS 12", "source_id": "ms-12"}),
        ("location", {"location": "/srv/a.pdf", "source_id": "/srv/a.pdf"}),
        ("title", {"title": "Roe case", "source_id": "Roe_case.pdf"}),
    ],
)
def test_a_field_that_carries_a_private_value_is_blank(hidden, fields):
    assert PublicFields(hidden=(hidden,)).view(Record(year=1990, **fields)) == Record(year=1990)


@pytest.mark.parametrize("hidden", ["source_id", "identifiers", "url", "call_number"])
def test_the_other_fields_stay_where_they_only_share_a_few_digits(hidden):
    record = Record(
        source_id="10",
        identifiers=("doi:10.1000/10", "isbn:9780141439518"),
        url="https://example.org/v10/a",
        call_number="QA 10",
    )
    blank = {hidden: getattr(Record(), hidden)}
    assert PublicFields(hidden=(hidden,)).view(record) == replace(record, **blank)


def test_a_source_id_that_is_also_a_private_column_is_blank():
    record = Record(source_id="B-39001", columns={"Barcode": "b-39001"})
    assert PublicFields().view(record) == Record()
    assert PublicFields(columns=("barcode",)).view(record) == record
    assert PublicFields(("source_id",), ("barcode",)).view(record) == Record()
    assert PublicFields().view(replace(record, source_id="B-3900")).source_id == "B-3900"
