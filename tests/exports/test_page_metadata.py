"""Tests of a record page's citation text, source link, COinS, Highwire tags and schema.org data."""

from urllib.parse import parse_qs

import pytest

from catalog.exports.page_metadata import coins, highwire_tags, reference, schema_org, source_link
from catalog.model.record import Record

ARTICLE = Record(
    title="Do bees dream?",
    authors=("Varga, Ilse, 1901-1980", "Li X"),
    year=1950,
    type="Article",
    publisher="Hive & Comb",
    identifiers=("doi:10.1000/a#b",),
    columns={"Volume": "4", "Issue": "2", "Pages": "10-19"},
)


def test_a_reference_has_what_the_record_has():
    assert reference(ARTICLE) == (
        "Varga, Ilse; Li, X (1950). Do bees dream? Hive & Comb, 4(2), 10–19."
        " https://doi.org/10.1000/a%23b"
    )
    assert reference(Record(title="Moss")) == "Moss (n.d.)."


def test_the_three_kinds_of_metadata_call_an_article_an_article():
    context = parse_qs(coins(ARTICLE))
    assert (context["rft.genre"], context["rft.jtitle"]) == (["article"], ["Hive & Comb"])
    assert context["rft.au"] == ["Varga, Ilse", "Li, X"]
    assert {("citation_journal_title", "Hive & Comb"), ("citation_lastpage", "19")} <= set(
        highwire_tags(ARTICLE)
    )
    assert schema_org(ARTICLE, "/r1")["@type"] == "ScholarlyArticle"


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///srv/a.pdf", "/srv/a", "//a.org"])
def test_only_a_web_address_is_a_link(url):
    assert source_link(Record(title="Moss", url=url)) is None
