"""Tests that imports keep file paths and URL credentials out of public fields."""

import json

import pytest

from catalog.model import cleaning, identifiers

PATHS = [
    "Users/odile/Documents/a.pdf",
    "scans/odile/Box 1.TIF",
    "home/odile/scans",
    "../odile/scans",
    "./odile",
    "~/odile",
    "/archive/odile/2020",
    "/home/odile/saved www.x.pdf",
    "//nas/odile",
    "smb://nas/odile",
    "FILE:///home/odile/www.x.pdf",
    "uri:file:///odile",
    "path:/mnt/odile",
    r"..\odile\c",
    r"odile\c.pdf",
    r"\\nas\odile",
    r"C:\Users\odile\www.b.com\b.pdf",
    r"C:\Users\Doe, odile, 2020\cv",
    r"%USERPROFILE%\odile",
    "see d:/odile",
    "copy (in /scans/odile/1)",
]
FIELDS = ["id", "location", "call number", "url", "identifiers"]


def public(record):
    return str(
        [record.source_id, record.location, record.call_number, record.url, record.identifiers]
    )


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    "form", ["{}", "Shelf 3; {}", "{}|https://a.example/1", "https://a.example/1;{}"]
)
def test_a_file_path_fills_no_field_and_is_kept_as_a_column(read, path, form):
    cells = dict.fromkeys(FIELDS, form.format(path))
    record = read(json.dumps({"title": "Moss"} | cells)).one
    assert "odile" not in public(record)
    assert record.columns == cells
    assert record.location == form.format("").strip(";| ")
    assert record.url == ("https://a.example/1" if "https" in form else "")


@pytest.mark.parametrize(
    "text",
    [
        "Y 4.G 74/7:C 73",
        "Main/Stacks/Floor 2",
        "Documents/Floor 2",
        "Main / Stacks / Floor 2",
        "813/.54",
        "PR/4034/.P7/1991",
        "US/GOV.DOC",
        "MS/Add.mss",
        "Box 3, File: 12/4",
        "A/RES/70/1; S/2020/1",
        "10.1000/182.pdf",
        "2027/mdp.39015",
        "hdl:1721.1/5",
        "ark:/13030/tf5p/a.xml",
        "oai:arXiv.org:hep-th/9901001",
        "oai:example.org:docs/a.pdf",
        "/repositories/2/resources/7",
        "https://a.example/home/odile/a.pdf;jsessionid=1/b.pdf",
        "https://a.example:8080/@odile?to=a@b.example",
    ],
)
def test_call_numbers_and_identifiers_with_slashes_are_not_paths(text):
    assert cleaning.id_or_shelf(text) == text
    assert identifiers.with_schemes(text)
    assert cleaning.web_address(text) == (text if text.startswith("http") else "")


@pytest.mark.parametrize("login", ["odile:secret", "odile:se@cret", "odile:se/cret", "secret"])
def test_a_password_in_a_url_is_not_published(read, login):
    url = f"https://{login}@a.example/x"
    record = read(json.dumps({"title": "Moss"} | dict.fromkeys(FIELDS, url))).one
    assert "cret" not in public(record)
    marc = read(f"=LDR  00000nam a2200000 a 4500\n=245  10$aMoss\n=856  40$u{url}\n").one
    assert record.url == marc.url == "https://a.example/x"
