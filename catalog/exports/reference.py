"""One record as a page describes it: a reference to copy, and metadata for reference managers."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from catalog.exports.parts import cited, details, numbers
from catalog.formats.kinds import kind_of
from catalog.record import Record, opening

_AUTHORS_CITED = 6
_CONTAINER_TAGS = {
    "Article": "citation_journal_title",
    "Chapter": "citation_inbook_title",
    "Conference paper": "citation_conference_title",
    "Thesis": "citation_dissertation_institution",
    "Report": "citation_technical_report_institution",
}
_SCHEMA_TYPES = {
    "Book": "Book",
    "Article": "ScholarlyArticle",
    "Conference paper": "ScholarlyArticle",
    "Chapter": "Chapter",
    "Thesis": "Thesis",
    "Report": "Report",
    "Serial": "Periodical",
    "Map": "Map",
    "Data set": "Dataset",
}
_RESOLVERS = {"doi": "https://doi.org/", "pmid": "https://pubmed.ncbi.nlm.nih.gov/"}


def is_web_address(text: str) -> bool:
    """Only these become links, so that a record cannot carry a script or a server's path."""
    return bool(re.fullmatch(r"https?://\S+", text, re.IGNORECASE))


def identifier_link(identifier: str) -> str | None:
    scheme, _, value = identifier.partition(":")
    return _RESOLVERS[scheme] + quote(value) if scheme in _RESOLVERS else None


def source_link(record: Record) -> str | None:
    """The record's own address, or else the one that an identifier resolves to."""
    if is_web_address(record.url):
        return record.url
    return next(filter(None, map(identifier_link, record.identifiers)), None)


def reference(record: Record) -> str:
    """In author-date style: "Darwin, Charles (1859). On the Origin of Species. John Murray." """
    authors = "; ".join(map(cited, record.authors[:_AUTHORS_CITED]))
    authors += " et al." if len(record.authors) > _AUTHORS_CITED else ""
    date = f"({record.year or 'n.d.'})"
    volume, issue, pages = details(record)
    place = record.publisher, volume + (f"({issue})" if issue else ""), pages.replace("-", "–")
    title = record.display_title
    parts = [f"{authors} {date}", title] if authors else [f"{title} {date}"]
    parts.append(", ".join(filter(None, place)))
    sentences = [part if part[-1] in ".?!…" else f"{part}." for part in parts if part]
    return " ".join(filter(None, [*sentences, source_link(record)]))


def highwire_tags(record: Record) -> list[tuple[str, str]]:
    """The `citation_` meta tags that Zotero and Google Scholar read."""
    volume, issue, pages = details(record)
    first_page, _, last_page = pages.partition("-")
    tags = [
        ("citation_title", record.display_title),
        *(("citation_author", cited(name)) for name in record.authors),
        ("citation_publication_date", str(record.year or "")),
        (_CONTAINER_TAGS.get(kind_of(record.type).name, "citation_publisher"), record.publisher),
        ("citation_volume", volume),
        ("citation_issue", issue),
        ("citation_firstpage", first_page),
        ("citation_lastpage", last_page),
        *((f"citation_{s}", n) for s in ("doi", "isbn", "issn") for n in numbers(record, s)),
        *(("citation_language", code) for code in record.languages[:1]),
        ("citation_keywords", "; ".join(record.subjects)),
    ]
    return [(name, value) for name, value in tags if value]


def coins(record: Record) -> str:
    """An OpenURL context object (Z39.88-2004). What is not part of something else is a book."""
    volume, issue, pages = details(record)
    title, within = record.display_title, record.publisher
    format, fields = {
        "Article": ("journal", {"genre": "article", "atitle": title, "jtitle": within}),
        "Chapter": ("book", {"genre": "bookitem", "atitle": title, "btitle": within}),
        "Conference paper": ("book", {"genre": "proceeding", "atitle": title, "btitle": within}),
    }.get(kind_of(record.type).name, ("book", {"genre": "book", "btitle": title, "pub": within}))
    fields |= {"date": str(record.year or ""), "volume": volume, "issue": issue, "pages": pages}
    pairs = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", f"info:ofi/fmt:kev:mtx:{format}"),
        *(("rft_id", f"info:doi/{doi}") for doi in numbers(record, "doi")),
        *((f"rft.{name}", value) for name, value in fields.items() if value),
        *(("rft.au", cited(name)) for name in record.authors),
        *((f"rft.{s}", n) for s in ("isbn", "issn") for n in numbers(record, s)[:1]),
    ]
    return urlencode(pairs)


def schema_org(record: Record, address: str) -> dict[str, Any]:
    """JSON-LD for search engines. `address` is that of the record's page."""
    kind = kind_of(record.type).name
    is_part = kind in ("Article", "Chapter", "Conference paper")
    properties = {
        "@context": "https://schema.org",
        "@type": _SCHEMA_TYPES.get(kind, "CreativeWork"),
        "url": address,
        "name": record.display_title,
        "alternateName": record.original_title,
        "author": [{"name": cited(name)} for name in record.authors],
        "datePublished": str(record.year or ""),
        "isPartOf" if is_part else "publisher": record.publisher and {"name": record.publisher},
        "description": opening(record.abstract, 500),
        "keywords": record.subjects,
        "inLanguage": record.languages,
        "identifier": record.identifiers,
        "sameAs": source_link(record),
    }
    return {name: value for name, value in properties.items() if value}
