"""Tests settings.toml: which fields are public, and how mistakes in the file are reported."""

from dataclasses import fields, replace

import pytest

from catalog import CatalogError
from catalog.exports import FORMATS
from catalog.settings import Settings
from catalog.web import create_app
from support import ROOT, configure, found, three_subjects, walk


@pytest.fixture
def with_notes(library):
    """Every bee record has a word in an unknown column, and a heading."""
    extra = {"Private Notes": "zanzibar", "subjects": ["Apiculture"]}
    library.add([r | extra if "bees" in r["id"] else r for r in three_subjects()], cluster=False)
    library.cluster(topics=3)
    return library


def public_text(library, client):
    pages = ["/", "/search", "/search?q=bees", "/api/search?q=bees", "/records/r1"]
    pages += [f"/topics/{topic.id}" for topic in walk(library.topics())]
    return " ".join(client.get(page).text for page in pages).lower()


def test_an_unknown_column_is_kept_but_private_until_it_is_listed(with_notes):
    client = create_app(with_notes.instance.folder).test_client()
    assert with_notes.record("r1").columns == {"Private Notes": "zanzibar"}
    assert found(with_notes, "zanzibar") == found(with_notes, "other:zanzibar") == []
    assert "zanzibar" not in public_text(with_notes, client)

    configure(with_notes, 'public_columns = ["private notes"]')
    assert len(found(with_notes, "zanzibar")) == 12
    assert "zanzibar" in client.get("/records/r1").text

    configure(with_notes, "")
    assert "zanzibar" not in public_text(with_notes, client)
    assert found(with_notes, "zanzibar") == []


def test_a_field_made_private_leaves_the_topic_names_too(with_notes):
    client = create_app(with_notes.instance.folder).test_client()
    ids = [topic.id for topic in with_notes.topics()]
    assert "Apiculture" in [topic.label for topic in with_notes.topics()]
    configure(with_notes, 'private_fields = ["subjects"]')
    assert "apiculture" not in public_text(with_notes, client)
    assert [topic.id for topic in with_notes.topics()] == ids


def test_full_text_is_searched_but_served_whole_only_on_request(library):
    library.add([{"title": "Log", "text": "calm seas " * 500 + "kraken"}])
    client = create_app(library.instance.folder).test_client()
    assert found(library, "kraken") == ["Log"]
    assert client.get("/records/r1").text.count("calm seas") < 100
    configure(library, "show_full_text = true")
    assert client.get("/records/r1").text.count("calm seas") >= 500


def test_the_source_id_can_be_private(small):
    client = create_app(small.instance.folder).test_client()
    urls = ["/api/search?q=bees", "/api/records/r1", "/records/r1"]
    urls += [f"/download/search.{format}" for format in FORMATS]
    assert "bees-0" in client.get("/api/records/r1").text
    configure(small, 'private_fields = ["source_id"]')
    assert small.record("r1").source_id == "bees-0"
    assert [url for url in urls if "bees-" in client.get(url).text] == []


@pytest.mark.parametrize("field", ["text", "abstract"])
def test_an_untitled_record_does_not_show_the_opening_of_a_private_field(library, field):
    library.add([{field: "Zanzibar in winter"}])
    configure(library, f'private_fields = ["{field}"]')
    assert found(library, "") == ["Untitled"]
    client = create_app(library.instance.folder).test_client()
    downloads = "".join(client.get(f"/download/records/r1.{name}").text for name in FORMATS)
    assert "zanzibar" not in public_text(library, client) + downloads.lower()


def test_no_page_links_to_the_list_of_a_private_field(with_notes):
    client = create_app(with_notes.instance.folder).test_client()
    configure(with_notes, 'private_fields = ["authors"]')
    assert len(with_notes) == 36
    for url in ("/", "/search", "/search?q=nowhere", "/authors", "/records/r1"):
        page = client.get(url).text
        assert "/subjects" in page
        assert "/authors" not in page
        assert "sort=author" not in page


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"logo": "lgoo.svg"}, "logo: there is no file"),
        ({"logo": "../logo.svg"}, "be inside it"),
        ({"documents_folder": "reprots"}, "documents_folder: there is no folder"),
        ({"documents_folder": "logo.svg"}, "documents_folder: there is no folder"),
        ({"public_columns": ("Shelfs",)}, "column 'Shelfs'. Did you mean 'Shelves'?"),
    ],
)
def test_a_setting_that_names_what_is_not_there_is_a_problem(tmp_path, given, complaint):
    (tmp_path / "logo.svg").touch()
    (tmp_path / "reports").mkdir()
    right = Settings(logo="logo.svg", documents_folder="reports", public_columns=(" shelves",))
    assert right.problems(tmp_path, ["Shelves"]) == []
    (problem,) = replace(right, **given).problems(tmp_path, ["Shelves"])
    assert complaint in problem


def test_columns_may_be_listed_before_the_first_import(tmp_path):
    assert Settings(public_columns=("Shelves",)).problems(tmp_path, None) == []


def test_a_missing_file_or_column_leaves_the_site_up(small):
    configure(small, 'logo = "a.svg"\ndocuments_folder = "b"\npublic_columns = ["c"]')
    assert len(small) == 36
    assert create_app(small.instance.folder).test_client().get("/records/r1").status_code == 200


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('privat_fields = ["url"]', "not one of the settings"),
        ('private_fields = ["URLs"]', "not a standard field"),
        ('public_columns = "Notes"', "must be a list"),
        ('colour = "red; }"', "must be a colour"),
        ('logo = "catalog.sqlite"', "must be the name of an SVG"),
        ('base_url = "/catalog"', "must be an address"),
        ("regroupings_per_minute = -1", "must be 0 or more"),
        ("name = ", "Cannot read"),
    ],
)
def test_a_mistake_in_the_settings_is_named(small, text, complaint):
    configure(small, text)
    with pytest.raises(CatalogError, match=complaint):
        small.search("bees")
    page = create_app(small.instance.folder).test_client().get("/")
    assert page.status_code == 503
    assert str(small.instance.folder) not in page.text


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
def test_every_setting_is_in_the_docs_and_the_example(name):
    assert f"| `{name}` |" in (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert f"# {name} = " in (ROOT / "instance/settings.example.toml").read_text(encoding="utf-8")
