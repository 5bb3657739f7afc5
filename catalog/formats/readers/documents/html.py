"""Web pages."""

import re
from collections.abc import Iterator

from lxml import etree

from catalog.formats import cleaning
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.elements import Element
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.readers.documents import document

_META = Crosswalk(
    {
        "source_id": "id",
        "title": "citation_title, title, dc.title, og:title",
        "authors": "citation_author, dc.creator, author",
        "year": "citation_publication_date, citation_date, dc.date, article:published_time, date",
        "keywords": "citation_keywords, dc.subject, keywords, article:tag",
        "abstract": "citation_abstract, dc.description, description, og:description",
        "text": "text",
        "languages": "lang, dc.language",
        "type": "type",
        "publisher": "citation_journal_title, dc.publisher, og:site_name",
        "doi": "citation_doi",
        "isbn": "citation_isbn",
        "url": "og:url",
    }
)
_UNREAD = ("head", "script", "style", "template", "noscript", "svg", "nav", "footer", "button")
_BLOCKS = (
    *("p", "div", "br", "hr", "li", "dt", "dd", "td", "th", "caption", "pre", "blockquote"),
    *("section", "article", "aside", "address", "header", "figcaption", "summary", "option"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
)
_BREAK = "\u2029"
_TEXT = etree.XSLT(
    etree.XML(f"""
    <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text" encoding="utf-8"/>
      <template match="{"|".join(_BLOCKS)}">{_BREAK}<apply-templates/>{_BREAK}</template>
      <template match="{"|".join(_UNREAD)}|*[@hidden]" priority="1"/>
    </stylesheet>""")
)


def read(file: InputFile) -> Iterator[Entry]:
    page = parse(file.text(MAX_RECORD_CHARACTERS))
    about = {"lang": page.get("lang", "")}
    for meta in page.iter("meta"):
        name = (meta.get("name") or meta.get("property") or "").lower()
        if _META.rule(name) and (content := meta.get("content")):
            about[name] = f"{about[name]}\n{content}" if name in about else content
    about["title"] = page.findtext("head/title", "").strip() or heading(page)
    return document(file, "Web page", text_of(page), about, _META)


def parse(source: str) -> Element:
    # XHTML's <title/> would swallow the page, since HTML has no such short form.
    source = re.sub(r"<(?:title|script|style)\b[^<>]*/>", "", source)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(source.encode(), parser)
    return etree.Element("html") if page is None else page


def heading(page: Element) -> str:
    found = next(page.iter("h1"), None)
    return "" if found is None else cleaning.line("".join(map(str, found.itertext())))


def text_of(page: Element) -> str:
    """A line for each block of the main content."""
    blocks = str(_TEXT(next(page.iter("main"), page))).split(_BREAK)
    return "\n".join([" ".join(words) for words in map(str.split, blocks) if words])
