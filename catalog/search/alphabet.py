"""Authors and subjects from A to Z, opened at any point like a card index."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from threading import Lock

import numpy as np

from catalog.arrays import Ints, SortedStrings
from catalog.index.facets import FacetColumn
from catalog.index.index import Index
from catalog.index.ordering import LAST, author_key
from catalog.index.segment import Segment
from catalog.index.words import words
from catalog.record import Record
from catalog.search.results import FacetValue


def _plain(text: str) -> str:
    return " ".join(words(text)) or LAST


FILING_KEYS: dict[str, Callable[[str], str]] = {
    "author": lambda name: author_key(Record(authors=(name,))),
    "subject": _plain,
}


@dataclass(frozen=True)
class Headings:
    """A page of the list. `earlier` and `later` are where its neighbours start."""

    values: list[FacetValue]
    start: str
    earlier: str | None
    later: str | None


class _Drawer:
    """One segment's values of a facet, in filing order."""

    def __init__(self, column: FacetColumn, facet: str) -> None:
        keys = list(map(FILING_KEYS[facet], column.labels))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.values = np.array(order, np.int32)
        self.keys = SortedStrings(dict(SortedStrings.pack("", map(keys.__getitem__, order))), "")
        self.counts = np.bincount(column.values, minlength=len(keys))


class Alphabet:
    """Keeps each segment's order, since sorting a million names takes seconds.

    A change to the catalog leaves its large segment alone, so only the small one is sorted again.
    """

    def __init__(self, facet: str) -> None:
        self.facet = facet
        self._drawers: dict[str, _Drawer] = {}
        self._lock = Lock()

    def page(self, index: Index, start: str, size: int) -> Headings:
        """The first `size` headings that file at or after `start`, with their live records."""
        start = " ".join(words(start))
        parts = [
            _Part(segment.facets[self.facet], drawer, deleted)
            for drawer, (segment, deleted) in zip(
                self._open(index), index.split(index.deleted), strict=False
            )
        ]
        ahead = list(islice(_walk(parts, start, backwards=False), size + 1))
        behind = list(islice(_walk(parts, start, backwards=True), size))
        values = [
            FacetValue(label, label, sum(part.count(key) for part in parts))
            for _, key, label in ahead[:size]
        ]
        later = ahead[size][0] if len(ahead) > size and ahead[size][0] != LAST else None
        return Headings(values, start, behind[-1][0] if behind else None, later)

    def _open(self, index: Index) -> list[_Drawer]:
        with self._lock:
            self._drawers = {s.path.name: self._drawer(s) for s in index.segments}
            return list(self._drawers.values())

    def _drawer(self, segment: Segment) -> _Drawer:
        kept = self._drawers.get(segment.path.name)
        return kept or _Drawer(segment.facets[self.facet], self.facet)


_Card = tuple[str, int, str]
"""A heading's filing key, its facet key and its label."""


class _Part:
    """A drawer less the records that have been deleted since."""

    def __init__(self, column: FacetColumn, drawer: _Drawer, deleted: Ints) -> None:
        self.column, self.drawer = column, drawer
        self.counts = drawer.counts.copy()
        values, lost = column.count(deleted)
        self.counts[values] -= lost

    def count(self, key: int) -> int:
        value = self.column.find(key)
        return 0 if value is None else int(self.counts[value])

    def cards(self, start: str, backwards: bool) -> Iterator[_Card]:
        keys = self.drawer.keys
        first = keys.position(start)
        for at in reversed(range(first)) if backwards else range(first, len(keys)):
            if self.counts[value := int(self.drawer.values[at])]:
                yield keys[at], int(self.column.keys[value]), self.column.labels[value]


def _walk(parts: list[_Part], start: str, backwards: bool) -> Iterator[_Card]:
    """A heading that is in several segments comes once."""
    seen = set()
    for card in merge(*(part.cards(start, backwards) for part in parts), reverse=backwards):
        if card[1] not in seen:
            seen.add(card[1])
            yield card
