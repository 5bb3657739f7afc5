"""Tests the public pages: paging, facets, errors, escaping, metadata, privacy and redirects."""

import json
import re
from itertools import product
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from catalog.exports import FORMATS
from catalog.search.request import FILTERS
from support import records_on, three_subjects

OPTIONS = "q", "topic", "any", "scan", "sort", "view", "page", "since", "until", "from", "zoom"


def test_an_empty_catalog_says_how_to_add_records_and_then_shows_them(client, library):
    assert "catalog add" in client.get("/").text
    assert client.get("/search?q=bees").status_code == 200
    library.add(three_subjects(), cluster=False)
    assert "catalog cluster" in client.get("/").text
    assert client.get("/records/r1").status_code == 200
    library.cluster(topics=3)
    assert len(set(re.findall(r'href="/topics/(\w+)"', client.get("/").text))) == 3


def test_paging_shows_each_record_once(client, library):
    library.add(records_on("bees", 70))
    seen, url = [], "/search?q=bees"
    while url:
        text = client.get(url.replace("&amp;", "&")).text
        seen += re.findall(r'<h3[^>]*><a href="/records/(\w+)"', text)
        url = "".join(re.findall(r'rel="next" href="([^"]+)"', text))
    assert len(seen) == len(set(seen)) == 70


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/search?q=(ferns", 200),
        ('/search?q="ferns', 200),
        ("/search?q=+", 200),
        ("/search?q=%00%ff", 200),
        ("/search?q=bees&page=abc", 400),
        ("/search?q=bees&page=-5", 400),
        ("/search?q=bees&page=999999", 400),
        ("/search?q=bees&page=9", 404),
        ("/search?q=bees&scan=nan", 400),
        ("/search?q=bees&topic=t999", 404),
        ("/search?q=bees&sort=size", 400),
        ("/search?q=bees&view=grid", 400),
        ("/search?q=bees&since=soon", 400),
        ("/?zoom=t999", 404),
        ("/sitemap-records-9.xml", 404),
        ("/topics/t0", 404),
        ("/topics/x", 404),
        ("/records/r999999999999", 404),
        ("/records/r" + "9" * 30, 404),
        ("/nowhere", 404),
        ("/api/search?q=bees&limit=1e9", 400),
    ],
)
def test_odd_requests_get_a_page_or_a_clear_refusal(client, small, url, status):
    assert client.get(url).status_code == status


def test_markup_in_a_record_or_a_query_stays_text(client, library):
    markup = '"><script>alert(1)</script>'
    fields = dict.fromkeys(("title", "authors", "subjects", "abstract", "type"), f"Bees {markup}")
    library.add([fields | {"url": "javascript:alert(1)"}])
    topic = library.topics()[0].id
    searches = f"/search?q={markup}&author={markup}", "/search?q=script&view=regrouped"
    for url in ("/", "/records/r1", f"/topics/{topic}", "/authors?from=0", "/subjects", *searches):
        response = client.get(url)
        assert response.status_code == 200
        assert "<script>alert" not in response.text
        assert "javascript:" not in response.text
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@settings(max_examples=150)
@given(
    path=st.sampled_from(["/", "/search", "/topics/t1", "/authors", "/api/search", "/api/suggest"]),
    arguments=st.dictionaries(
        st.sampled_from([*FILTERS, *OPTIONS]),
        st.text(max_size=8) | st.sampled_from(["1", "t1", "war", "title", "topics", "1900", "²"]),
        max_size=3,
    ),
)
def test_no_parameters_give_a_server_error(books, path, arguments):
    assert books.get(path, query_string=arguments).status_code < 500


def test_a_search_that_finds_nothing_offers_a_respelling_and_near_misses(books):
    page = html.fromstring(books.get("/search?q=selfish+genne").text)
    assert page.xpath("//p[starts-with(., 'Did you mean')]/a/@href") == ["/search?q=selfish+gene"]
    assert page.xpath("string(//section[h2='Near misses']//h3)") == "The Selfish Gene"


def test_a_facets_count_is_what_its_link_finds(books):
    links = html.fromstring(books.get("/search?q=history").text).xpath("//aside//li/a")
    assert len(links) > 20
    for link in links:
        narrowed = html.fromstring(books.get(link.get("href")).text)
        assert narrowed.get_element_by_id("records").text.split()[0] == link.findtext("span")


def test_a_record_page_carries_metadata_for_zotero(books):
    page = html.fromstring(books.get("/records/r1").text)
    title = page.findtext(".//h1")
    assert page.xpath("//meta[@name='citation_title']/@content") == [title]
    assert json.loads(page.findtext(".//script[@type='application/ld+json']"))["name"] == title
    assert parse_qs(page.find_class("Z3988")[0].get("title"))["rft.btitle"] == [title]


def test_a_private_column_is_on_no_public_route(client, library):
    library.add([record | {"Borrower": "zanzibar"} for record in three_subjects()])
    assert library.record("r1").columns == {"Borrower": "zanzibar"}
    routes, answered = client.application.url_map, set()
    choices = {
        "id": ["r1", library.topics()[0].id],
        "format": list(FORMATS),
        "facet": ["author", "subject"],
        "kind": ["topic", "record"],
        "page": [0],
        "edit": [1],
        "tree": [1],
        "number": [1],
    }
    queries = "", "q=bees&view=regrouped", "q=bees&view=topics", "q=zanz", "q=zanzibax", "q=zan*"
    for rule in routes.iter_rules():
        for values in product(*(choices.get(name, ["x"]) for name in rule.arguments)):
            path = routes.bind("").build(
                rule.endpoint, dict(zip(rule.arguments, values, strict=True))
            )
            for query in queries:
                response = client.get(path, query_string=query)
                assert "zanzibar" not in response.text.lower(), path
                if response.status_code == 200:
                    answered.add(rule.endpoint)
    assert {"pages.record", "api.record", "api.regroup", "downloads.topic"} <= answered


def test_crawlers_are_kept_out_of_filters_and_their_order_makes_no_new_url(client, library):
    library.add(
        [
            r | {"authors": f"A{r['year'] % 2}", "type": f"T{r['year'] % 3}"}
            for r in records_on("bees", 30)
        ]
    )
    pages = [
        client.get(f"/search?q=bees&{order}").text
        for order in ("author=A0&type=T0", "type=T0&author=A0")
    ]
    assert pages[0] == pages[1]
    links = re.findall(r"<a [^>]*(?:author|type)=[^>]*>", client.get("/search?q=bees").text)
    assert links
    assert all('rel="nofollow"' in link for link in links)
    assert {"Disallow: /search", "Disallow: /*?author="} <= set(
        client.get("/robots.txt").text.splitlines()
    )


def test_the_urls_of_a_merged_topic_redirect_to_the_topic_that_took_its_place(client, small):
    kept, merged, _ = (topic.id for topic in small.topics())
    small.edits.merge(kept, merged)
    pages = "/topics/{}", "/topics/{}?sort=title", "/search?q=bees&topic={}", "/?zoom={}"
    for url in (*pages, "/api/topics/{}", "/api/search?topic={}", "/download/topics/{}.csv"):
        response = client.get(url.format(merged))
        assert (response.status_code, response.location) == (301, url.format(kept))
        assert response.cache_control.no_cache
        assert client.get(response.location).status_code == 200


def test_a_hidden_topic_has_no_page_and_no_link(client, small):
    hidden = small.topics()[0].id
    record = small.search("", topic=hidden).hits[0]
    small.edits.hide(hidden)
    assert client.get(f"/topics/{hidden}").status_code == 404
    searches = f"/search?q={record.title}", "/search?q=of", "/search", "/api/search?q=of"
    for url in ("/", "/sitemap-topics-0.xml", f"/records/{record.id}", *searches):
        response = client.get(url)
        assert response.status_code == 200
        assert not re.search(rf"\b{hidden}\b", response.text), url
