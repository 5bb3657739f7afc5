"""Derives the index's fields, facets, sort keys and `SCHEMA_HASH` from `Record`'s declarations."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from operator import add, attrgetter

from catalog.analysis.version import ANALYSIS_VERSION
from catalog.model.fields import Field, IndexField, SortKey
from catalog.model.record import COLUMNS, FIELDS, Record

INDEX_FIELDS: dict[str, IndexField] = {
    **{field.index.name: field.index for field in FIELDS.values() if field.index},
    COLUMNS.name: COLUMNS,
}
DEFAULT_FIELDS = tuple(name for name, field in INDEX_FIELDS.items() if field.is_default)
TOPIC_WEIGHTS = {name: f.topic_weight for name, f in INDEX_FIELDS.items() if f.topic_weight}
"""The fields that say what a record is about, and how many times a word in each counts."""
TERM_FACETS = {f.facet.name: f for f in FIELDS.values() if f.facet and not f.facet.is_range}
"""The record's field behind each facet that has a column in a segment."""
SORT_KEYS = {field.sort.name: field.sort for field in FIELDS.values() if field.sort}


def index_values(records: Sequence[Record]) -> dict[str, list[Sequence[str]]]:
    """For each field of the index, the texts of each record."""
    found: dict[str, list[Sequence[str]]] = {}
    for field in FIELDS.values():
        if field.index:
            if convert := field.index_values:
                values = map(attrgetter(field.name), records)
                texts = [convert(value) if value else () for value in values]
            else:
                texts = field.texts(records)
            earlier = found.get(field.index.name)
            found[field.index.name] = list(map(add, earlier, texts)) if earlier else texts
    return found | {COLUMNS.name: [tuple(record.columns.values()) for record in records]}


def sort_values(sort: SortKey, records: Sequence[Record]) -> Iterator[str]:
    return map(sort.key, *(map(attrgetter(name), records) for name in sort.arguments))


def _shape(field: Field) -> tuple[object, ...]:
    """The parts of a declaration that are built into a segment. Labels are not."""
    facet, sort = field.facet, field.sort
    return (
        field.name,
        field.index,
        _name_of(field.index_values),
        facet and (facet.name, _name_of(facet.canonical), _name_of(facet.sort_key)),
        sort and (sort.name, _name_of(sort.key), sort.arguments),
    )


def _name_of(function: object) -> str:
    """A function's name. Keep it in `analysis/`, where `ANALYSIS_VERSION` covers its code."""
    return getattr(function, "__qualname__", "")


SCHEMA_HASH = blake2b(
    repr([ANALYSIS_VERSION, COLUMNS, *map(_shape, FIELDS.values())]).encode(), digest_size=8
).hexdigest()
"""A hash of everything that shapes the index. A snapshot with a different hash is rebuilt."""
