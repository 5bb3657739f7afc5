"""Pages through author or subject headings in alphabetical order, from any starting point."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from typing import NamedTuple

from catalog.analysis.sort_keys import LAST
from catalog.analysis.words import words
from catalog.index.facets import FacetColumn
from catalog.index.index import Index
from catalog.search.results import FacetValue
from catalog.support.arrays import Ints


@dataclass(frozen=True)
class BrowsePage:
    """One page of headings. The previous page starts at `earlier`, and the next at `later`."""

    values: list[FacetValue]
    start: str
    earlier: str | None
    later: str | None


def browse_headings(index: Index, facet: str, start: str, size: int) -> BrowsePage:
    """The first `size` headings that sort at or after `start`, with counts of live records."""
    start = " ".join(words(start))
    segments = [
        _SegmentHeadings(segment.facets[facet], deleted)
        for segment, deleted in index.split(index.deleted)
    ]
    ahead = list(islice(_merged(segments, start, backwards=False), size + 1))
    behind = list(islice(_merged(segments, start, backwards=True), size))
    values = [
        FacetValue(label, label, sum(segment.count(key) for segment in segments))
        for _, key, label in ahead[:size]
    ]
    later = ahead[size].sort_key if len(ahead) > size and ahead[size].sort_key != LAST else None
    return BrowsePage(values, start, behind[-1].sort_key if behind else None, later)


class _BrowseEntry(NamedTuple):
    sort_key: str
    facet_key: int
    label: str


class _SegmentHeadings:
    """One segment's headings, with its deleted docs discounted."""

    def __init__(self, column: FacetColumn, deleted: Ints) -> None:
        self.column = column
        values, counts = column.count(deleted)
        self._deleted: dict[int, int] = dict(zip(values.tolist(), counts.tolist(), strict=True))

    def count(self, key: int) -> int:
        value = self.column.find(key)
        return 0 if value is None else self._live_count(value)

    def entries(self, start: str, backwards: bool) -> Iterator[_BrowseEntry]:
        column, sort_keys = self.column, self.column.sort_keys
        first = sort_keys.position(start)
        for rank in reversed(range(first)) if backwards else range(first, len(sort_keys)):
            if self._live_count(value := int(column.sorted_values[rank])):
                yield _BrowseEntry(sort_keys[rank], int(column.keys[value]), column.labels[value])

    def _live_count(self, value: int) -> int:
        return self.column.doc_freq(value) - self._deleted.get(value, 0)


def _merged(
    segments: list[_SegmentHeadings], start: str, backwards: bool
) -> Iterator[_BrowseEntry]:
    """The headings of all segments in order, each once."""
    seen = set()
    by_segment = (segment.entries(start, backwards) for segment in segments)
    for entry in merge(*by_segment, reverse=backwards):
        if entry.facet_key not in seen:
            seen.add(entry.facet_key)
            yield entry
