"""Extracts the hashed field values by which rows and records are compared when no id links them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.formats.crosswalk import column_key
from catalog.ingest.linkage.comparison import have_same_author, have_same_title
from catalog.ingest.linkage.keys import folded_words, standard_numbers, title_words
from catalog.model.record import FIELDS, Record
from catalog.store.sources import ColumnFields

TITLE, AUTHORS, DOI = "title", "authors", "doi"
_DESCRIPTIVE = (None, "subjects", "original_title", "original_authors", TITLE, AUTHORS)
_COPY_COLUMN = re.compile(r"(item)?barcodes?|(item|copy|inventory|accession)(id|no|nr|number|#)")
_PART_COLUMN = re.compile(r"(vol|volume|tome|part|issue|edition|copy)(no|nr|number|#)?")
_LOCATION_COLUMN = re.compile(
    r"(home|holding)?(branch|library|site|campus|collection|room|shelf|box|folder)"
)
_AFFIX_LENGTH = 6


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """One row or stored record, reduced to what is compared."""

    number: int
    """A row's position, or a stored record's number."""
    title_and_authors: Record
    hashes: dict[str, int]
    """By field or column, a hash of each value without case, accents, spaces or punctuation."""

    def conflicts(self, other: "Features", compared: frozenset[str]) -> set[str]:
        """The names of the values that differ: title, authors, and any `compared` that both have.

        A spelling variant of a title or a name is no conflict.
        """
        both = compared & self.hashes.keys() & other.hashes.keys()
        conflicts = {name for name in both if self.hashes[name] != other.hashes[name]}
        if not have_same_title(self.title_and_authors, other.title_and_authors):
            conflicts.add(TITLE)
        if have_same_author(self.title_and_authors, other.title_and_authors) is False:
            conflicts.add(AUTHORS)
        return conflicts

    def shares(self, other: "Features", name: str) -> bool:
        return name in self.hashes and self.hashes[name] == other.hashes.get(name)

    def blocking_keys(self) -> Iterator[object]:
        """The first is title with authors. A typing error spares the title's start or its end."""
        yield self.hashes[TITLE], self.hashes.get(AUTHORS)
        for name in (TITLE, AUTHORS, "identifiers", "url"):
            if name in self.hashes:
                yield name, self.hashes[name]
        letters = "".join(title_words(self.title_and_authors.title))
        yield from (("start", letters[:_AFFIX_LENGTH]), ("end", letters[-_AFFIX_LENGTH:]))


@dataclass(frozen=True)
class SharedColumns:
    """The fields and columns that a file and its source both have.

    Sets of names hold a field as "year", and a column as "columns.barcode".
    """

    fields: tuple[str, ...]
    columns: ColumnFields
    """With case-folded names."""

    @staticmethod
    def of(columns: ColumnFields, known: ColumnFields, with_ids: bool) -> "SharedColumns":
        both = {*columns.values()} & {*known.values()} - ({None} if with_ids else {"source_id"})
        given = {name.casefold(): field for name, field in columns.items()}
        return SharedColumns(
            tuple(name for name in FIELDS if name in both),
            {name: field for name, field in given.items() if known.get(name, "") == field},
        )

    @property
    def distinguishing(self) -> frozenset[str]:
        """The names of the values in which two editions, formats or copies of one work differ."""
        fields = (name for name in self.fields if name not in _DESCRIPTIVE)
        columns = (
            n
            for n, field in self.columns.items()
            if field not in _DESCRIPTIVE or _LOCATION_COLUMN.match(column_key(n))
        )
        return frozenset([*fields, *(f"columns.{name}" for name in columns)])

    @property
    def copy_numbers(self) -> frozenset[str]:
        return frozenset(
            f"columns.{n}" for n in self.columns if _COPY_COLUMN.fullmatch(column_key(n))
        )

    @property
    def decisive(self) -> frozenset[str]:
        """The names of the values whose difference is never a correction: copy, volume or DOI."""
        parts = {
            f"columns.{name}" for name in self.columns if _PART_COLUMN.fullmatch(column_key(name))
        }
        return self.copy_numbers | parts | ({DOI} if "identifiers" in self.fields else set())

    def values(self, record: Record) -> dict[str, object]:
        found = {name: value for name in self.fields if (value := getattr(record, name))}
        cells = ((name.casefold(), cell) for name, cell in record.columns.items())
        return found | {f"columns.{name}": cell for name, cell in cells if name in self.columns}

    def digest(self, record: Record) -> int:
        """A hash that is equal for two records that agree exactly in all shared columns."""
        return hash((record.display_title, frozenset(self.values(record).items())))

    def features(self, number: int, record: Record) -> Features:
        hashes = {
            name: hash("".join(folded_words(str(v)))) for name, v in self.values(record).items()
        }
        if dois := frozenset(value for scheme, value in standard_numbers(record) if scheme == DOI):
            hashes[DOI] = hash(dois)
        title = record.display_title
        hashes[TITLE] = hash("".join(title_words(title)))
        return Features(number, Record(title=title, authors=record.authors), hashes)
