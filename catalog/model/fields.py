"""The parts of a field's declaration: how it is cleaned, searched, faceted and sorted.

The declarations themselves are the attributes of `Record`.
"""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from catalog.analysis.sort_keys import plain_key

T = TypeVar("T")
Cleaner = Callable[[Any], object]
"""Turns a cell, as any format gives it, into a field's value."""


@dataclass(frozen=True)
class IndexField:
    """A field of the search index. Several fields of a record may fill one, as Solr's copyField."""

    name: str
    """As it is typed before a colon in a query."""
    weight: float = 1
    b: float = 0.75
    """With `weight`, the field's parameters in BM25F."""
    is_default: bool = True
    """Whether a query term that names no field is looked up here."""
    is_filter: bool = False
    """Whether a clause on it stays required in a search for any of the words."""
    topic_weight: int = 0
    """How many times a word here counts in clustering. 0 leaves the field out."""


@dataclass(frozen=True)
class Facet:
    """A field whose values are counted over the results, and can be filtered on."""

    name: str
    """As it is given in a filter or a URL."""
    label: str
    position: int = 100
    """Facets are shown in this order, and then in the order of their fields."""
    canonical: Callable[[str], str] = str
    """Values that this makes the same, apart from case and punctuation, are counted as one."""
    sort_key: Callable[[str], str] = plain_key
    """The order of values in an A to Z list."""
    display: Callable[[str], str] = str
    is_range: bool = False
    """Counted in ranges of numbers. The index supports this for the year alone."""


@dataclass(frozen=True)
class SortKey:
    """An alphabetical order in which results can be listed."""

    name: str
    label: str
    key: Callable[..., str]
    arguments: tuple[str, ...]
    """The attributes of a record that `key` takes."""


@dataclass(frozen=True)
class Field:
    """One field of a record. `default` gives its type: text, a tuple of texts or a number."""

    name: str
    default: Any
    label: str
    clean: Cleaner
    description: str = ""
    """For the API's schema."""
    index: IndexField | None = None
    index_values: Callable[[Any], Sequence[str]] | None = None
    """The texts to index for a value, where they are not simply its own."""
    facet: Facet | None = None
    sort: SortKey | None = None
    is_public: bool = True
    """If not, it is treated as if the owner had listed it in `private_fields`."""
    is_identifying: bool = False
    """Whether its value gets built into ids and links, which are then private whenever it is."""
    accumulates: bool = False
    """Whether each column mapped to it adds values. Otherwise the first that is filled wins."""

    @property
    def is_list(self) -> bool:
        return isinstance(self.default, tuple)

    def texts(self, records: Iterable[object]) -> list[Sequence[str]]:
        """Each record's value of this field, as a sequence of texts. An empty value has none."""
        values = list(map(attrgetter(self.name), records))
        return values if self.is_list else [(str(value),) if value else () for value in values]


def declare(default: T, label: str, clean: Cleaner, **options: Any) -> T:
    """Declare an attribute of `Record`. The options are the other attributes of `Field`."""
    declared = Field("", default, label, clean, **options)
    return dataclasses.field(default=default, metadata={Field: declared})


def declared_fields(record_class: type) -> dict[str, Field]:
    """The attributes of a dataclass that were made with `declare`, in order."""
    return {
        attribute.name: dataclasses.replace(attribute.metadata[Field], name=attribute.name)
        for attribute in dataclasses.fields(record_class)
        if Field in attribute.metadata
    }
