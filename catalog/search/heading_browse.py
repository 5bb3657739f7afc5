"""Authors and subjects from A to Z, opened at any point like a card index."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import islice

from catalog.analysis.sort_keys import LAST
from catalog.analysis.words import words
from catalog.index.facets import FacetColumn
from catalog.index.index import Index
from catalog.search.results import FacetValue
from catalog.support.arrays import Ints


@dataclass(frozen=True)
class BrowsePage:
    """A page of the list. `earlier` and `later` are where its neighbours start."""

    values: list[FacetValue]
    start: str
    earlier: str | None
    later: str | None


def browse_headings(index: Index, facet: str, start: str, size: int) -> BrowsePage:
    """The first `size` headings that file at or after `start`, with their live records."""
    start = " ".join(words(start))
    drawers = [_Drawer(s.facets[facet], deleted) for s, deleted in index.split(index.deleted)]
    ahead = list(islice(_walk(drawers, start, backwards=False), size + 1))
    behind = list(islice(_walk(drawers, start, backwards=True), size))
    values = [
        FacetValue(label, label, sum(drawer.count(key) for drawer in drawers))
        for _, key, label in ahead[:size]
    ]
    later = ahead[size][0] if len(ahead) > size and ahead[size][0] != LAST else None
    return BrowsePage(values, start, behind[-1][0] if behind else None, later)


_Card = tuple[str, int, str]
"""A heading's filing key, its facet key and its label."""


class _Drawer:
    """One segment's headings, less the records that have been deleted from it."""

    def __init__(self, column: FacetColumn, deleted: Ints) -> None:
        self.column = column
        values, counts = column.count(deleted)
        self._lost: dict[int, int] = dict(zip(values.tolist(), counts.tolist(), strict=True))

    def count(self, key: int) -> int:
        value = self.column.find(key)
        return 0 if value is None else self._live(value)

    def cards(self, start: str, backwards: bool) -> Iterator[_Card]:
        column, keys = self.column, self.column.filing_keys
        first = keys.position(start)
        for at in reversed(range(first)) if backwards else range(first, len(keys)):
            if self._live(value := int(column.filed[at])):
                yield keys[at], int(column.keys[value]), column.labels[value]

    def _live(self, value: int) -> int:
        return self.column.uses(value) - self._lost.get(value, 0)


def _walk(drawers: list[_Drawer], start: str, backwards: bool) -> Iterator[_Card]:
    """A heading that is in several segments comes once."""
    seen = set()
    for card in merge(*(drawer.cards(start, backwards) for drawer in drawers), reverse=backwards):
        if card[1] not in seen:
            seen.add(card[1])
            yield card
