"""Tests the owner's customisation of the site: logo, colour, templates, URL prefix and files."""

import re

import pytest
from lxml import etree, html

from catalog.admin.login import Authenticator
from catalog.search import sitemap
from support import configure, walk


def test_a_logo_and_a_colour(client, small):
    assert client.get("/logo").status_code == client.get("/theme.css").status_code == 404
    (small.instance.folder / "crest.svg").write_text("<svg/>")
    configure(small, 'name = "Tarn"\nlogo = "crest.svg"\ncolour = "#7A2E3B"')
    page = html.fromstring(client.get("/").text)
    assert page.findtext(".//title") == "Tarn"
    logo = client.get(page.find(".//header//img").get("src"))
    assert logo.text == "<svg/>"
    assert "sandbox" in logo.headers["Content-Security-Policy"]
    assert (
        "--accent-light: #7a2e3b"
        in client.get(page.xpath("//link[@rel='stylesheet']/@href")[1]).text
    )


def test_a_template_can_be_replaced_or_extended(client, small):
    for folder in ("templates", "static"):
        (small.instance.folder / folder).mkdir()
    (small.instance.templates / "home.html").write_text("We hold {{ size }} records.")
    (small.instance.templates / "base.html").write_text(
        '{% extends "shipped/base.html" %}{% block footer %}Open on Mondays{% endblock %}'
    )
    (small.instance.folder / "static/own.css").write_text("p {}")
    assert client.get("/").text == "We hold 36 records."
    assert "Open on Mondays" in client.get("/records/r1").text
    assert client.get("/own/own.css").text == "p {}"
    assert client.get("/own/../catalog.sqlite").status_code == 404


@pytest.mark.parametrize("prefix", ["/opac", ""])
def test_under_a_prefix_whether_or_not_the_proxy_keeps_it(client, small, prefix):
    configure(small, 'base_url = "https://example.org/opac/"')
    topic = f"/topics/{small.topics()[0].id}"
    for path in ("/", topic, "/search?q=bees+OR+ice", "/records/r1", "/authors"):
        page = html.fromstring(client.get(prefix + path).text)
        links = page.xpath("//@href | //@src | //@action | //@data-suggest")
        assert len(links) > 10
        assert all(url.startswith(("/opac/", "#", "https://example.org/opac/")) for url in links)
    for path in ("/robots.txt", "/sitemap.xml", "/sitemap-records-0.xml", "/opensearch.xml"):
        assert "https://example.org/opac/" in client.get(prefix + path).text


def test_faulty_settings_are_reported_under_a_prefix_too(client, small, caplog):
    faulty = 'base_url = "https://example.org/opac"\nnmae = "Tarn"'
    configure(small, faulty)
    assert client.get("/opac/").status_code == 503
    assert "'nmae' is not one of the settings" in caplog.text

    configure(small, 'base_url = "https://example.org/opac"')
    assert client.get("/opac/").status_code == 200
    configure(small, faulty)
    answer = client.get("/opac/api/topics")
    assert (answer.status_code, list(answer.json)) == (503, ["error"])
    assert 'href="/opac/static/' in client.get("/opac/").text


def test_the_wsgi_servers_own_prefix_is_honoured(client, small):
    page = client.get("/", base_url="http://localhost/opac")
    assert 'action="/opac/search"' in page.text


def test_the_sitemaps_list_each_topic_and_live_record_once(client, small, monkeypatch):
    monkeypatch.setattr(sitemap, "PAGE_SIZE", 10)
    small.remove("r7")

    def listed(url):
        return [loc.text for loc in etree.fromstring(client.get(url).data).iter("{*}loc")]

    pages = [page for url in listed("/sitemap.xml") for page in listed(url)]
    assert pages == [
        *sorted(f"http://localhost/topics/{topic.id}" for topic in walk(small.topics())),
        *(f"http://localhost/records/r{n}" for n in range(1, 37) if n != 7),
    ]


def test_a_documents_file_is_offered_only_when_the_owner_names_its_folder(
    client, library, tmp_path
):
    folder = tmp_path / "reports"
    (folder / "2020").mkdir(parents=True)
    (folder / "2020/peat.html").write_text("<h1>Peat</h1><p>Bogs store carbon.</p>")
    library.add(folder)
    assert client.get("/download/files/r1").status_code == 404
    assert "/download/files/" not in client.get("/records/r1").text

    configure(library, f"documents_folder = '{folder}'")
    page = client.get("/records/r1").text
    assert not re.search(f"reports|{tmp_path.name}", page + client.get("/api/records/r1").text)
    file = client.get(re.search(r'"(/download/files/\w+)"', page)[1])
    assert file.text.startswith("<h1>Peat")
    assert file.headers["Content-Disposition"] == "attachment; filename=peat.html"

    (tmp_path / "elsewhere").write_text("Private")
    (folder / "2020/peat.html").unlink()
    (folder / "2020/peat.html").symlink_to(tmp_path / "elsewhere")
    assert client.get("/download/files/r1").status_code == 404


def test_pages_that_read_no_record_bear_the_owners_name(client, small):
    configure(small, 'name = "Tarn"')
    Authenticator(small.instance).set_password("long enough")
    for path in ("/staff/login", "/nowhere"):
        assert (
            html.fromstring(client.get(path).text).find_class("brand")[0].text_content() == "Tarn"
        )
