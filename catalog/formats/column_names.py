"""Crosswalks for table and JSON column names: the common names, and those of known exporters."""

import re
from collections.abc import Mapping
from functools import lru_cache

from catalog.formats.crosswalk import ColumnMapping, Crosswalk, column_key
from catalog.formats.work_types import type_name
from catalog.model import cleaning, identifiers

COMMON_COLUMNS = Crosswalk(
    {
        "source_id": "source id, id, record id, identifier, key, book id, accession number,"
        " biblionumber",
        "title": "title, article title, document title, book title, headline",
        "authors": "authors, author, author(s), creators, creator, author names, primary author,"
        " +secondary author",
        "year": "year, publication year, year published, publication date, published, pubdate,"
        " date published, date issued, issued, date, copyright date",
        "subjects": "subjects, subject, subject headings, mesh terms",
        "keywords": "keywords, keyword, author keywords, index keywords, tags",
        "abstract": "abstract, abstract note, summary, description, synopsis",
        "text": "text, full text, body, content",
        "languages": "language, languages, lang",
        "type": "item type, type, document type, publication type, material type",
        "publisher": "venue, journal, publication title, source title, publisher",
        "identifiers": "identifiers",
        "isbn": "isbn, isbns",
        "issn": "issn, issns",
        "doi": "doi",
        "pmid": "pmid, pubmed id",
        "lccn": "lccn",
        "oclc": "oclc, oclc number",
        "call_number": "call number, call no, item call number, shelfmark, classmark",
        "location": "location, shelf location",
        "url": "url, link",
    }
)

WEB_OF_SCIENCE = Crosswalk(
    {
        "source_id": "UT",
        "title": "TI",
        "authors": "AF, AU, +CA, BE",
        "year": "PY, EA",
        "subjects": "DE, ID",
        "abstract": "AB",
        "languages": "LA",
        "type": "DT",
        "publisher": "SO, PU",
        "isbn": "BN",
        "issn": "SN, EI",
        "doi": "DI",
        "pmid": "PM",
    },
    {"DT": type_name},
)

_WEB_OF_SCIENCE_SHEET = Crosswalk(
    {
        "source_id": "ut (unique wos id)",
        "authors": "author full names, authors, +group authors",
        "subjects": "author keywords, keywords plus",
    },
    base=COMMON_COLUMNS,
)
_GUTENBERG = Crosswalk(
    # "Issued" is the day the ebook came out, not the year of the book.
    {"source_id": "text#", "title": "title", "call_number": "locc", "private": "issued"},
    {"title": cleaning.title_in_lines},
    base=COMMON_COLUMNS,
)
_ZOTERO = Crosswalk(
    {"authors": "author, editor", "subjects": "manual tags, automatic tags", "type": "item type"},
    {"item type": type_name},
    base=COMMON_COLUMNS,
)
_SCOPUS = Crosswalk(
    {"source_id": "eid", "authors": "authors", "languages": "language of original document"},
    {"authors": cleaning.cited_names},
    base=COMMON_COLUMNS,
)
_PUBMED = Crosswalk(
    {"authors": "authors", "publisher": "journal/book"},
    {"authors": cleaning.cited_names},
    base=COMMON_COLUMNS,
)
_EMBASE = Crosswalk(
    {
        "source_id": "pui",
        "authors": "author names",
        "keywords": "author keywords, emtree medical index terms (major focus)",
        "languages": "article language",
        "pmid": "medline pmid",
        "url": "full text link",
    },
    {"author names": cleaning.cited_names},
    base=COMMON_COLUMNS,
)
_LENS = Crosswalk(
    {"source_id": "lens id", "subjects": "fields of study", "url": "external url"},
    base=COMMON_COLUMNS,
)
_GOODREADS = Crosswalk(
    {"authors": "author, +additional authors"},
    {"additional authors": cleaning.keywords},
    base=COMMON_COLUMNS,
)
_LIBRARYTHING = Crosswalk(
    # Its "Summary" is only the title, author and year again.
    {"call_number": "other call number, lc classification", "private": "summary"},
    base=COMMON_COLUMNS,
)
_CALIBRE = Crosswalk(
    {"authors": "authors", "abstract": "comments"},
    {
        "authors": lambda cell: cleaning.values(cleaning.prose(cell).replace(" & ", ";")),
        "comments": cleaning.without_markup,
    },
    base=COMMON_COLUMNS,
)
_DSPACE = Crosswalk(
    {
        "source_id": "id",
        "title": "dc.title",
        "authors": "dc.contributor.author, +dc.creator, dc.contributor.editor, dc.contributor",
        "year": "dc.date.issued, dc.date.created, dc.date",
        "subjects": "dc.subject, dc.subject.lcsh, dc.subject.mesh, dc.subject.other",
        "abstract": "dc.description.abstract, dc.description",
        "languages": "dc.language.iso, dc.language",
        "type": "dc.type",
        "publisher": "dc.publisher",
        "isbn": "dc.identifier.isbn",
        "issn": "dc.identifier.issn",
        "doi": "dc.identifier.doi",
        "identifiers": "dc.identifier",
        "url": "dc.identifier.uri",
    },
    {"dc.identifier": identifiers.recognised},
)
_MARC_TAGS = Crosswalk(
    {
        "source_id": "001",
        "title": "245",
        "authors": "100, +110, +111, +700, +710",
        "year": "008, 264, 260",
        "subjects": "600, 610, 650, 651",
        "abstract": "520",
        "isbn": "020",
        "issn": "022",
        "call_number": "090, 050, 086, 082",
        "url": "856",
    },
    {"008": lambda cell: cleaning.year(cleaning.prose(cell)[7:11])},
    normalise=lambda name: name.strip(" =")[:3],
)

_DIALECTS = {
    "text# issued": _GUTENBERG,
    "key itemtype manualtags": _ZOTERO,
    "authors eid": _SCOPUS,
    "pmid journalbook": _PUBMED,
    "authornames pui": _EMBASE,
    "lensid": _LENS,
    "bookid additionalauthors": _GOODREADS,
    "bookid primaryauthor": _LIBRARYTHING,
    "authorsort": _CALIBRE,
    "titlesort": _CALIBRE,
    "dctitle": _DSPACE,
    "utuniquewosid": _WEB_OF_SCIENCE_SHEET,
    "pt au ti": WEB_OF_SCIENCE,
}
"""The crosswalks of programs with their own column names, by the columns that identify each."""

_TITLE_TAG = re.compile(r"=?245(?:[\d #_]*\$.*|[a-z]*)")


@lru_cache(maxsize=256)
def crosswalk_of(header: tuple[str, ...]) -> Crosswalk:
    """The crosswalk of the program that wrote this header, or else the common one."""
    names = set(map(column_key, header))
    for signature, dialect in _DIALECTS.items():
        if names.issuperset(signature.split()):
            return dialect
    is_marc = "title" not in names and any(_TITLE_TAG.fullmatch(name.strip()) for name in header)
    return _MARC_TAGS if is_marc else COMMON_COLUMNS


def column_mapping_of(
    header: tuple[str, ...], overrides: Mapping[str, str] | None = None
) -> ColumnMapping:
    return crosswalk_of(header).column_mapping(header, overrides)
