"""`Record`, whose attributes declare each field once for imports, the index, pages and exports."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from catalog.analysis import index_values, names
from catalog.analysis.sort_keys import title_sort_key
from catalog.model import cleaning, display
from catalog.model.fields import Facet, IndexField, SortKey, declare, declared_fields
from catalog.model.identifiers import with_schemes
from catalog.model.languages import language_name

RecordStatus = Literal["", "deleted", "suppressed"]
"""What a source says of a record's visibility. Empty means public."""

_TITLE = IndexField("title", weight=3, topic_weight=2)
_AUTHOR = IndexField("author", weight=3, b=0.3)
_IDENTIFIER = IndexField("identifier", b=0)
COLUMNS = IndexField("other", topic_weight=1)
"""Where the columns that the owner has made public are indexed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One work in the catalog: a book, an article, a document. An absent value is empty.

    Attributes:
        id: The permanent id, such as `r12`. Empty until the record is stored.
        source_id: Its id in its source, such as MARC's 001 or a document's file name.
        title: The title with any subtitle. `display_title` is never empty.
        original_title: The title in its own script, where `title` is romanised.
        authors: Persons and organisations, in the source's order and form.
        original_authors: The authors in their own script.
        year: The year of publication, or None.
        subjects: Subject headings and keywords, with " -- " before each subdivision.
        abstract: The summary, with its line breaks.
        text: The full text.
        languages: ISO 639 codes, of two letters where the language has one.
        type: The type of work, such as "Book" or "Article".
        publisher: The publisher, or the journal, book or conference that the work is in.
        identifiers: Each is `scheme:value`, such as `doi:10.1000/182`.
        call_number: The call number or shelf mark.
        location: The branch or shelving location.
        url: A web address for the work.
        columns: Whatever else the source gave, under the source's own column names.
        original: The record as it arrived, before mapping and cleaning. MARC is MARCMaker text.
        stamp: Set only on a record read from a catalog's export. See `stamp_of`.
        status: "deleted" or "suppressed" on a record read from a source that says so.
            A deleted record may have only a source id.

    To add a field, `declare` it here and name it in the crosswalks of the formats that have it.
    """

    id: str = ""
    source_id: str = declare("", "Source id", cleaning.id_or_shelf, is_identifying=True)
    title: str = declare(
        "",
        "Title",
        cleaning.title,
        index=_TITLE,
        sort=SortKey("title", "Title", title_sort_key, ("display_title", "languages")),
        is_identifying=True,
    )
    original_title: str = declare("", "Original title", cleaning.title, index=_TITLE)
    authors: tuple[str, ...] = declare(
        (),
        "Authors",
        cleaning.names,
        index=_AUTHOR,
        facet=Facet("author", "Author", 1, canonical=names.direct_order, sort_key=names.name_key),
        sort=SortKey("author", "Author", names.first_name_key, ("authors",)),
    )
    original_authors: tuple[str, ...] = declare(
        (), "Original authors", cleaning.values, index=_AUTHOR
    )
    year: int | None = declare(
        None,
        "Year",
        cleaning.year,
        index=IndexField("year", b=0, is_filter=True),
        index_values=index_values.of_year,
        facet=Facet("year", "Year", 3, display=display.format_year_range, is_range=True),
    )
    subjects: tuple[str, ...] = declare(
        (),
        "Subjects",
        cleaning.headings,
        index=IndexField("subject", weight=2, b=0.5, topic_weight=5),
        facet=Facet("subject", "Subject", 2, display=display.subject_heading),
        accumulates=True,
    )
    abstract: str = declare(
        "", "Abstract", cleaning.prose, index=IndexField("abstract", topic_weight=1)
    )
    text: str = declare(
        "",
        "Text",
        cleaning.prose,
        description="Empty unless the owner shows full text.",
        index=IndexField("text", topic_weight=1),
    )
    languages: tuple[str, ...] = declare(
        (),
        "Languages",
        cleaning.languages,
        index=IndexField("language", b=0, is_default=False, is_filter=True),
        facet=Facet("language", "Language", 4, display=language_name),
    )
    type: str = declare(
        "",
        "Type",
        cleaning.line,
        index=IndexField("type", b=0, is_default=False, is_filter=True),
        facet=Facet("type", "Type", 5),
    )
    publisher: str = declare(
        "", "Publisher", cleaning.line, index=IndexField("publisher", weight=0.3)
    )
    identifiers: tuple[str, ...] = declare(
        (),
        "Identifiers",
        with_schemes,
        index=_IDENTIFIER,
        index_values=index_values.of_identifiers,
        is_identifying=True,
        accumulates=True,
    )
    call_number: str = declare(
        "", "Call number", cleaning.id_or_shelf, index=_IDENTIFIER, is_identifying=True
    )
    location: str = declare(
        "", "Location", cleaning.id_or_shelf, index=IndexField("location", b=0, is_default=False)
    )
    url: str = declare(
        "",
        "URL",
        cleaning.web_address,
        description="As the source gave it. Check its scheme before linking to it.",
        index=_IDENTIFIER,
        index_values=index_values.of_url,
        is_identifying=True,
    )
    columns: Mapping[str, str] = dataclasses.field(default_factory=dict)
    original: str = ""
    stamp: str = ""
    status: RecordStatus = ""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the slots as a tuple, which is several times faster. Imports spool millions."""
        return _unpickled, (_values_of(self),)

    @property
    def is_marc(self) -> bool:
        return self.original.startswith("=LDR  ")

    @property
    def is_document(self) -> bool:
        """Whether `original` is a file name. Other originals are JSON, XML or several lines."""
        return self.original[-1:] not in "}>" and "\n" not in self.original

    @property
    def display_title(self) -> str:
        """The title or, for a record without one, its opening words."""
        return self.title or opening(self.abstract or self.text, 140) or "Untitled"


FIELDS = declared_fields(Record)
"""The declared fields, by name."""
CORRECTABLE_FIELDS = tuple(name for name in FIELDS if name != "source_id")
LIST_FIELDS = tuple(name for name, field in FIELDS.items() if field.is_list)
FACETS = {
    facet.name: facet
    for facet in sorted((f.facet for f in FIELDS.values() if f.facet), key=attrgetter("position"))
}

_values_of = attrgetter(*Record.__slots__)
_SETTERS = [getattr(Record, name).__set__ for name in Record.__slots__]


def _unpickled(values: tuple[Any, ...]) -> Record:
    record = object.__new__(Record)
    for setter, value in zip(_SETTERS, values, strict=True):
        setter(record, value)
    return record


def opening(text: str, width: int) -> str:
    """The first `width` characters, cut between words where the script has spaces."""
    start = " ".join(text.lstrip()[: 4 * width].split())
    if len(start) <= width:
        return start
    whole_words = start[:width].rpartition(" ")[0]
    return f"{whole_words}…" if whole_words else start[:width]
