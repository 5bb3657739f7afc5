import re

import pytest

from support import records_on, three_subjects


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
    for url in ("/", "/records/r1", f"/topics/{topic}", f"/search?q={markup}&author={markup}"):
        response = client.get(url)
        assert response.status_code == 200
        assert "<script>alert" not in response.text
        assert "javascript:" not in response.text
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_template_in_the_instance_overrides_the_shipped_one(client, small):
    small.instance.templates.mkdir()
    (small.instance.templates / "home.html").write_text("We hold {{ size }} records.")
    assert client.get("/").text == "We hold 36 records."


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
