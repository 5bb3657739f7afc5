"""A record, and the stamp by which an export of it is known again."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from operator import attrgetter
from typing import Any, Literal

STANDARD_FIELDS = (
    "title",
    "original_title",
    "authors",
    "original_authors",
    "year",
    "subjects",
    "abstract",
    "text",
    "languages",
    "type",
    "publisher",
    "identifiers",
    "call_number",
    "location",
    "url",
)
SOURCE_FIELDS = ("source_id", *STANDARD_FIELDS)
"""All that a source can fill, besides columns of its own."""
LIST_FIELDS = ("authors", "original_authors", "subjects", "languages", "identifiers")
STAMP = re.compile(r"r([0-9]{1,15})-\w+(?:-\w+)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One work. A record that has been read but not yet stored has no `id`."""

    id: str = ""
    source_id: str = ""
    title: str = ""
    original_title: str = ""
    """The title in its own script, where `title` is romanised."""
    authors: tuple[str, ...] = ()
    original_authors: tuple[str, ...] = ()
    year: int | None = None
    subjects: tuple[str, ...] = ()
    abstract: str = ""
    text: str = ""
    languages: tuple[str, ...] = ()
    """ISO 639 codes, of two letters where the language has one."""
    type: str = ""
    publisher: str = ""
    """The publisher, or the journal or conference."""
    identifiers: tuple[str, ...] = ()
    """Each is `scheme:value`, such as `doi:10.1000/182`."""
    call_number: str = ""
    location: str = ""
    url: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Whatever else the source gave, under the source's own column names."""
    original: str = ""
    """The record as it arrived, before mapping and cleaning. MARC is MARCMaker text."""
    stamp: str = ""
    """Set on a record that was read from one of our own exports. See `stamp_of`."""
    status: Literal["", "deleted", "suppressed"] = ""
    """Set on a record that its source says is not public. A deleted one may have only an id."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times quicker than the usual way, and an import may spool a million."""
        return _unpickled, (_values_of(self),)

    @property
    def is_marc(self) -> bool:
        return self.original.startswith("=LDR  ")

    @property
    def is_document(self) -> bool:
        """A document's original is its file's name. Any other has lines, or is JSON or XML."""
        return self.original[-1:] not in "}>" and "\n" not in self.original

    @property
    def display_title(self) -> str:
        """The title or, for a record without one, its opening words."""
        return self.title or opening(self.abstract or self.text, 140) or "Untitled"


_values_of = attrgetter(*Record.__slots__)
_SETTERS = [getattr(Record, name).__set__ for name in Record.__slots__]


def _unpickled(values: tuple[Any, ...]) -> Record:
    record = object.__new__(Record)
    for setter, value in zip(_SETTERS, values, strict=True):
        setter(record, value)
    return record


def stamp_of(record: Record) -> str:
    """What an export says of a record, so that its own catalog, and no other, knows it again.

    Every catalog has an `r12`, so the id comes with a hash of what names the work.
    Users keep their exports, so the hash must stay as it is, and with it `display_title`.
    """
    work = record.source_id, record.display_title, record.authors, record.year, record.identifiers
    return f"{record.id}-{blake2b(json.dumps(work).encode(), digest_size=5).hexdigest()}"


def full_stamp_of(record: Record) -> str:
    """The stamp in the owner's exports, which also tells the record's versions apart."""
    content = [getattr(record, name) for name in SOURCE_FIELDS], sorted(record.columns.items())
    return f"{stamp_of(record)}-{blake2b(json.dumps(content).encode(), digest_size=4).hexdigest()}"


def opening(text: str, width: int) -> str:
    """The first `width` characters, cut between words where the script has spaces."""
    start = " ".join(text.lstrip()[: 4 * width].split())
    if len(start) <= width:
        return start
    whole_words = start[:width].rpartition(" ")[0]
    return f"{whole_words}…" if whole_words else start[:width]
