"""Tests the public downloads: formats, size limit, and that private fields stay out."""

import json

import pytest

from catalog.exports import FORMATS
from catalog.web import create_app
from catalog.web.public import downloads
from support import configure

GOODREADS = (
    "Book Id,Title,Author,My Review,Private Notes\n"
    "1,Honey and wax,Ilse Varga,Zanzibar,Quetzal\n"
    "2,Quarries,Xia Li,,Quetzal\n"
)


def titles(response):
    return [json.loads(line)["title"] for line in response.text.splitlines()]


@pytest.mark.parametrize("format", FORMATS)
def test_a_record_downloads_as_a_file(small, client, format):
    response = client.get(f"/download/records/r1.{format}")
    assert (
        response.headers["Content-Disposition"]
        == f"attachment; filename=r1.{FORMATS[format].suffix}"
    )
    assert "Content-Length" not in response.headers
    assert small.record("r1").title in response.text
    assert small.record("r2").title not in response.text


def test_a_search_or_topic_gives_all_its_matches_whatever_the_page(small, client):
    hits = small.search("bees OR violins", limit=100).hits
    response = client.get("/download/search.jsonl?q=bees+OR+violins&page=2")
    assert titles(response) == [hit.title for hit in hits]
    assert len(hits) == 24
    topic = small.topics()[0]
    assert len(titles(client.get(f"/download/topics/{topic.id}.jsonl"))) == topic.size


def test_private_notes_are_kept_but_nowhere_public(library, client, tmp_path):
    (tmp_path / "goodreads.csv").write_text(GOODREADS)
    library.add(tmp_path / "goodreads.csv")
    assert library.record("r1").columns["Private Notes"] == "Quetzal"
    assert library.search("quetzal OR zanzibar").total == 0
    pages = "/", "/records/r1", "/search?q=honey", "/api/search?q=honey"
    for path in (*pages, *(f"/download/search.{format}" for format in FORMATS)):
        response = client.get(path)
        assert response.status_code == 200
        assert "quetzal" not in response.text.lower()
        assert "zanzibar" not in response.text.lower()


def test_full_text_and_columns_are_served_only_when_the_owner_says_so(library, client):
    library.add([{"title": "Moss", "text": "Soft and green", "Shelf": "Top"}])
    row = json.loads(client.get("/download/records/r1.jsonl").text)
    assert (row["text"], row["columns"]) == ("", {})
    configure(library, 'show_full_text = true\npublic_columns = ["shelf"]')
    row = json.loads(client.get("/download/records/r1.jsonl").text)
    assert (row["text"], row["columns"]) == ("Soft and green", {"Shelf": "Top"})


def test_too_large_a_download_is_refused(small, client, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_RECORDS", 12)
    assert client.get("/download/search.csv?q=bees").status_code == 200
    response = client.get("/download/search.csv")
    assert (response.status_code, "at most 12 records" in response.text) == (400, True)


@pytest.mark.parametrize("path", ["records/r1.ris", "records/r2.exe", "topics/t999.ris"])
def test_what_is_withdrawn_or_unknown_is_not_found(small, client, path):
    small.remove("r1")
    assert client.get(f"/download/{path}").status_code == 404


def test_a_private_source_id_hides_the_name_of_the_file(library, tmp_path):
    (folder := tmp_path / "reports").mkdir()
    (folder / "zanzibar.txt").write_text("Annual report\n\nAll went well.")
    library.add(folder)
    client = create_app(library.instance.folder).test_client()
    for private, name in (([], "zanzibar.txt"), (["source_id"], "r1.txt")):
        configure(library, f"documents_folder = '{folder}'\nprivate_fields = {private}")
        assert len(library) == 1
        with client.get("/download/files/r1") as response:
            assert response.headers["Content-Disposition"] == f"attachment; filename={name}"
    assert "zanzibar" not in client.get("/records/r1").text
