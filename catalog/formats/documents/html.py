"""Web pages."""

import re
from collections.abc import Iterator

from lxml import etree

from catalog.formats import cleaning
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.documents import document
from catalog.formats.elements import Element
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile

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
_BLOCKS = {
    *("p", "div", "br", "li", "dt", "dd", "tr", "td", "th", "pre", "blockquote", "section"),
    *("article", "header", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_BREAK = "\u2029"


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
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(source.encode(), parser)
    return etree.Element("html") if page is None else page


def heading(page: Element) -> str:
    found = next(page.iter("h1"), None)
    return "" if found is None else cleaning.line("".join(map(str, found.itertext())))


def text_of(page: Element) -> str:
    """A line for each block of the main content. The tree is used up."""
    etree.strip_elements(page, *_UNREAD, with_tail=False)
    parts = []
    for event, element in etree.iterwalk(next(page.iter("main"), page), ("start", "end")):
        parts.append(_BREAK if element.tag in _BLOCKS else "")
        parts.append((element.text if event == "start" else element.tail) or "")
    lines = (" ".join(line.split()) for line in "".join(parts).split(_BREAK))
    return "\n".join(filter(None, lines))
