"""What is compared of a row and a stored record where no id says that they are the same."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.formats.crosswalk import plain
from catalog.ingest.comparing import share_a_title, share_an_author
from catalog.ingest.keys import standard_numbers, title_words, words
from catalog.ingest.overlay import Header
from catalog.model.record import FIELDS, Record

TITLE, AUTHORS, DOI = "title", "authors", "doi"
_DESCRIPTIVE = (None, "subjects", "original_title", "original_authors", TITLE, AUTHORS)
_COPY = re.compile(r"(item)?barcodes?|(item|copy|inventory|accession)(id|no|nr|number|#)")
_PART = re.compile(r"(vol|volume|tome|part|issue|edition|copy)(no|nr|number|#)?")
_PLACE = re.compile(r"(home|holding)?(branch|library|site|campus|collection|room|shelf|box|folder)")
_AFFIX = 6


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    number: int
    """A row's position, or a stored record's number."""
    names: Record
    """Only its title and authors."""
    cells: dict[str, int]
    """A hash of each value that it has, without case, accents, spaces or punctuation."""

    def conflicts(self, other: "Features", among: frozenset[str]) -> set[str]:
        """Where both have a value and they differ. A respelt title or name does not differ."""
        both = among & self.cells.keys() & other.cells.keys()
        found = {name for name in both if self.cells[name] != other.cells[name]}
        if not share_a_title(self.names, other.names):
            found.add(TITLE)
        if share_an_author(self.names, other.names) is False:
            found.add(AUTHORS)
        return found

    def shares(self, other: "Features", name: str) -> bool:
        return name in self.cells and self.cells[name] == other.cells.get(name)

    def blocking_keys(self) -> Iterator[object]:
        """A corrected record keeps at least one: a typing error spares one end of a title."""
        yield self.cells[TITLE], self.cells.get(AUTHORS)
        for name in (TITLE, AUTHORS, "identifiers", "url"):
            if name in self.cells:
                yield name, self.cells[name]
        letters = "".join(title_words(self.names.title))
        yield from (("start", letters[:_AFFIX]), ("end", letters[-_AFFIX:]))


@dataclass(frozen=True)
class SharedColumns:
    """The fields and columns that a file and its source both have. A column's name has a prefix."""

    fields: tuple[str, ...]
    columns: dict[str, str | None]
    """In lower case, each with the field that it fills."""

    @staticmethod
    def of(header: Header, known: Header, with_ids: bool) -> "SharedColumns":
        both = {*header.values()} & {*known.values()} - ({None} if with_ids else {"source_id"})
        given = {name.casefold(): field for name, field in header.items()}
        return SharedColumns(
            tuple(name for name in FIELDS if name in both),
            {name: field for name, field in given.items() if known.get(name, "") == field},
        )

    @property
    def distinguishing(self) -> frozenset[str]:
        """Those in which two editions, formats or copies of one work differ."""
        fields = (name for name in self.fields if name not in _DESCRIPTIVE)
        columns = (
            n
            for n, field in self.columns.items()
            if field not in _DESCRIPTIVE or _PLACE.match(plain(n))
        )
        return frozenset([*fields, *(f"columns.{name}" for name in columns)])

    @property
    def copy_numbers(self) -> frozenset[str]:
        return frozenset(f"columns.{n}" for n in self.columns if _COPY.fullmatch(plain(n)))

    @property
    def decisive(self) -> frozenset[str]:
        """Those in which a difference is never a correction: another copy, volume or DOI."""
        parts = {f"columns.{name}" for name in self.columns if _PART.fullmatch(plain(name))}
        return self.copy_numbers | parts | ({DOI} if "identifiers" in self.fields else set())

    def values(self, record: Record) -> dict[str, object]:
        found = {name: value for name in self.fields if (value := getattr(record, name))}
        cells = ((name.casefold(), cell) for name, cell in record.columns.items())
        return found | {f"columns.{name}": cell for name, cell in cells if name in self.columns}

    def digest(self, record: Record) -> int:
        """Equal for two records that say the same in all of them."""
        return hash((record.display_title, frozenset(self.values(record).items())))

    def features(self, number: int, record: Record) -> Features:
        cells = {name: hash("".join(words(str(v)))) for name, v in self.values(record).items()}
        if dois := frozenset(value for scheme, value in standard_numbers(record) if scheme == DOI):
            cells[DOI] = hash(dois)
        names = Record(title=record.display_title, authors=record.authors)
        return Features(number, names, cells | {TITLE: hash("".join(title_words(names.title)))})
