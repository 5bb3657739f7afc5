"""Builds a record page's citation text, links and metadata (Highwire tags, COinS, schema.org)."""

import re
from dataclasses import asdict
from typing import Any
from urllib.parse import quote, urlencode

from catalog.exports.citation_parts import citation_name, identifiers_of, locator_of
from catalog.formats.work_types import work_type_of
from catalog.model.record import Record, opening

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
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
"""Only these become links, so that a record cannot carry a script or a server's path."""


def identifier_link(identifier: str) -> str | None:
    scheme, _, value = identifier.partition(":")
    return _RESOLVERS[scheme] + quote(value) if scheme in _RESOLVERS else None


def source_link(record: Record) -> str | None:
    """The record's own address, or else the one that an identifier resolves to."""
    if _WEB_ADDRESS.fullmatch(record.url):
        return record.url
    return next(filter(None, map(identifier_link, record.identifiers)), None)


def reference(record: Record) -> str:
    """In author-date style: "Darwin, Charles (1859). On the Origin of Species. John Murray." """
    authors = "; ".join(map(citation_name, record.authors[:_AUTHORS_CITED]))
    authors += " et al." if len(record.authors) > _AUTHORS_CITED else ""
    date = f"({record.year or 'n.d.'})"
    locator = locator_of(record)
    number = locator.volume + (f"({locator.issue})" if locator.issue else "")
    publication = record.publisher, number, locator.pages.replace("-", "–")
    title = record.display_title
    parts = [f"{authors} {date}", title] if authors else [f"{title} {date}"]
    parts.append(", ".join(filter(None, publication)))
    sentences = [part if part[-1] in ".?!…" else f"{part}." for part in parts if part]
    return " ".join(filter(None, [*sentences, source_link(record)]))


def highwire_tags(record: Record) -> list[tuple[str, str]]:
    """The `citation_` meta tags that Zotero and Google Scholar read."""
    locator = locator_of(record)
    tags = [
        ("citation_title", record.display_title),
        *(("citation_author", citation_name(name)) for name in record.authors),
        ("citation_publication_date", str(record.year or "")),
        (
            _CONTAINER_TAGS.get(work_type_of(record.type).name, "citation_publisher"),
            record.publisher,
        ),
        ("citation_volume", locator.volume),
        ("citation_issue", locator.issue),
        ("citation_firstpage", locator.first_page),
        ("citation_lastpage", locator.last_page),
        *((f"citation_{s}", n) for s in ("doi", "isbn", "issn") for n in identifiers_of(record, s)),
        *(("citation_language", code) for code in record.languages[:1]),
        ("citation_keywords", "; ".join(record.subjects)),
    ]
    return [(name, value) for name, value in tags if value]


def coins(record: Record) -> str:
    """An OpenURL context object (Z39.88-2004). A work that is not part of another is a book."""
    title, host = record.display_title, record.publisher
    format, fields = {
        "Article": ("journal", {"genre": "article", "atitle": title, "jtitle": host}),
        "Chapter": ("book", {"genre": "bookitem", "atitle": title, "btitle": host}),
        "Conference paper": ("book", {"genre": "proceeding", "atitle": title, "btitle": host}),
    }.get(work_type_of(record.type).name, ("book", {"genre": "book", "btitle": title, "pub": host}))
    fields |= {"date": str(record.year or ""), **asdict(locator_of(record))}
    pairs = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", f"info:ofi/fmt:kev:mtx:{format}"),
        *(("rft_id", f"info:doi/{doi}") for doi in identifiers_of(record, "doi")),
        *((f"rft.{name}", value) for name, value in fields.items() if value),
        *(("rft.au", citation_name(name)) for name in record.authors),
        *((f"rft.{s}", n) for s in ("isbn", "issn") for n in identifiers_of(record, s)[:1]),
    ]
    return urlencode(pairs)


def schema_org(record: Record, address: str) -> dict[str, Any]:
    """JSON-LD for search engines. `address` is that of the record's page."""
    work_type = work_type_of(record.type).name
    is_part = work_type in ("Article", "Chapter", "Conference paper")
    properties = {
        "@context": "https://schema.org",
        "@type": _SCHEMA_TYPES.get(work_type, "CreativeWork"),
        "url": address,
        "name": record.display_title,
        "alternateName": record.original_title,
        "author": [{"name": citation_name(name)} for name in record.authors],
        "datePublished": str(record.year or ""),
        "isPartOf" if is_part else "publisher": record.publisher and {"name": record.publisher},
        "description": opening(record.abstract, 500),
        "keywords": record.subjects,
        "inLanguage": record.languages,
        "identifier": record.identifiers,
        "sameAs": source_link(record),
    }
    return {name: value for name, value in properties.items() if value}
