"""Reads the text and `<meta>` tags of an HTML page into a record."""

from collections.abc import Iterator

from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.readers.documents import document, html_text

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


def read(file: InputFile) -> Iterator[Entry]:
    page = html_text.parse(file.text(MAX_RECORD_CHARACTERS))
    metadata = {"lang": page.lang}
    for name, content in page.meta:
        if _META.rule(name):
            metadata[name] = f"{metadata[name]}\n{content}" if name in metadata else content
    metadata["title"] = page.title or page.heading
    yield from document(file, "Web page", page.text, metadata, _META)
    yield from page.notices(file.name)
