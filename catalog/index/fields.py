"""The fields of the index, and how a record fills them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from catalog.index.analysis.identifiers import identifier_word
from catalog.record import Record


@dataclass(frozen=True)
class Field:
    """`weight` and `b` are those of BM25F."""

    name: str
    values: Callable[[Record], Sequence[str]]
    weight: float
    b: float = 0.75
    by_default: bool = True
    """Whether a word that names no field looks here."""


def _one(value: str) -> Sequence[str]:
    return (value,) if value else ()


def year_word(year: int) -> str:
    """Four digits, so that years sort as words do."""
    return f"{max(year, 0):04}"


def _year(record: Record) -> Sequence[str]:
    return (year_word(record.year),) if record.year else ()


def _identifiers(record: Record) -> Sequence[str]:
    bare = [identifier.split(":", 1)[-1] for identifier in record.identifiers]
    given = [*bare, record.url] if "doi.org/" in record.url else bare
    return (*bare, *filter(None, map(identifier_word, given)), *_one(record.call_number))


FIELDS = {
    field.name: field
    for field in (
        Field(
            "title", lambda record: (*_one(record.title), *_one(record.original_title)), weight=3
        ),
        Field("author", lambda record: record.authors + record.original_authors, weight=3, b=0.3),
        Field("subject", lambda record: record.subjects, weight=2, b=0.5),
        Field("abstract", lambda record: _one(record.abstract), weight=1),
        Field("text", lambda record: _one(record.text), weight=1),
        Field("publisher", lambda record: _one(record.publisher), weight=0.3),
        Field("year", _year, weight=1, b=0),
        Field("identifier", _identifiers, weight=1, b=0),
        Field("other", lambda record: tuple(record.columns.values()), weight=1),
        Field("language", lambda record: record.languages, weight=1, b=0, by_default=False),
        Field("type", lambda record: _one(record.type), weight=1, b=0, by_default=False),
        Field("location", lambda record: _one(record.location), weight=1, b=0, by_default=False),
    )
}
DEFAULT_FIELDS = tuple(name for name, field in FIELDS.items() if field.by_default)
