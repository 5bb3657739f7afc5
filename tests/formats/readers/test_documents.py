"""Tests of reading plain text, Markdown, HTML, PDF, DOCX and EPUB documents."""

import pytest

from archives import zipped
from catalog.errors import UnreadableError


def pdf(*lines, title=""):
    """One page, with each (size, text) on a line of its own."""
    shown = " ".join(f"/F {size} Tf 0 -40 Td ({text}) Tj" for size, text in lines)
    content = f"BT 50 750 Td {shown} ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Title({title})/Author(Ilse Varga)>>",
    ]
    body = "".join(f"{n} 0 obj {text} endobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R/Info 5 0 R>>\n%%EOF"


PAGE = (10, "Journal of Bogs"), (20, "Peat fires"), (20, "of the north"), *[(10, "Bogs burn.")] * 3


def test_plain_text(read):
    record = read("\nPeat fires\n\nBogs burn, slowly, for years.\n", "peat.txt").one
    assert (record.source_id, record.title) == ("peat.txt", "Peat fires")
    assert record.text.endswith("for years.")
    assert read("Peat fires\n\fBogs burn.", "pages.txt").notices == []
    assert read("word " * 100, "long_notes.txt").titles == ["long notes"]


def test_markdown_that_quotes_a_table_and_a_citation(read):
    record = read(
        "---\nauthor: [Ilse Varga]\ndate: 2001-02-03\ndraft: true\n---\n# Peat *fires*\n\n"
        "See [this](https://a.example).\n\n| Title | Author |\n|-|-|\n| Moss | Li |\n\n"
        "```\n@book{k, title = {Moss}}\n```\n",
        "peat.md",
    ).one
    assert (record.title, record.authors, record.year) == ("Peat fires", ("Ilse Varga",), 2001)
    assert "See this." in record.text
    assert record.columns["draft"] == "true"


def test_html(read):
    page = (
        '<!DOCTYPE html><html lang="fr"><meta charset="windows-1252"><title>Écluses</title>'
        '<meta name="citation_author" content="A"><meta name="citation_author" content="B">'
        "<script>code()</script><nav>Menu</nav><p>Ca<b>na</b>ux\net</p><p>ponts<!-- no --></p>"
    )
    record = read(page.encode("cp1252"), "saved.txt").one
    assert (record.title, record.authors, record.languages) == ("Écluses", ("A", "B"), ("fr",))
    assert record.text == "Canaux et\nponts"


def test_a_pdf_is_titled_by_its_properties_only_if_the_page_agrees(read):
    guessed = read(pdf(*PAGE, title="Microsoft Word - draft.docx")).one
    assert (guessed.title, guessed.authors) == ("Peat fires of the north", ())
    assert "Bogs burn." in guessed.text
    declared = read(pdf(*PAGE, title="Peat Fires")).one
    assert (declared.title, declared.authors) == ("Peat Fires", ("Ilse Varga",))


@pytest.mark.parametrize(("content", "cause"), [(pdf(), "no text"), ("%PDF-1.4 cut", "damaged")])
def test_a_pdf_that_gives_no_text_is_reported(read, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content, "scan.pdf")


def test_docx(read):
    parts = {
        "word/styles.xml": '<w:styles xmlns:w="w"><w:style w:styleId="Titel">'
        '<w:name w:val="Title"/></w:style></w:styles>',
        "word/document.xml": '<w:document xmlns:w="w"><w:p><w:r><w:t>Draft</w:t></w:r></w:p>'
        '<w:p><w:pPr><w:pStyle w:val="Titel"/></w:pPr><w:r><w:t>Pe</w:t></w:r>'
        "<w:r><w:t>at</w:t><w:tab/><w:t>fires</w:t></w:r><w:r><w:delText>cut</w:delText></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p></w:document>",
        "docProps/core.xml": "<core><creator>an account</creator></core>",
    }
    record = read(zipped(**parts), "peat.zip").one
    assert (record.title, record.authors, record.text) == ("Peat fires", (), "Draft\nPeat fires")


def test_epub(read):
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="book/p.opf"/></c>',
        "book/p.opf": '<p xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Moss</dc:title>'
        "<dc:identifier>urn:isbn:097111224X</dc:identifier>"
        '<dc:identifier scheme="ISBN">0306406152</dc:identifier>'
        '<item id="b" href="b%20.xhtml"/><item id="a" href="a.xhtml"/>'
        '<itemref idref="a"/><itemref idref="b"/></p>',
        "book/a.xhtml": "<html><head><title/></head><body><p>Première</p></body></html>",
        "book/b .xhtml": "<html><body><p>Second</p></body></html>",
    }
    record = read(zipped(**parts)).one
    assert (record.title, record.text) == ("Moss", "Première\n\nSecond")
    assert record.identifiers == ("isbn:097111224X", "isbn:0306406152")
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}
    with pytest.raises(UnreadableError, match="DRM"):
        read(zipped(**parts | lock))


def test_a_page_gives_what_it_shows_however_many_tags_are_left_open(read):
    page = "<html><p hidden>secret</p><aside>one</aside>two<hr>" + "<font>" * 500 + "three"
    assert read(page).one.text == "one\ntwo\nthree"


def test_docx_gives_a_text_box_and_moved_text_once(read):
    box = "<p><r><t>Box</t></r></p>"
    runs = "<r><t>Peat</t><noBreakHyphen/><t/><t>bog</t></r><moveFrom><r><t>old</t></r></moveFrom>"
    body = f"<d><p>{runs}<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r></p></d>"
    assert read(zipped(**{"word/document.xml": body})).one.text == "Peat-bog\nBox"
