"""Lays out the topic treemap and the bar chart of years, in percent, for templates to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import squarify

from catalog.search.results import FacetValue
from catalog.topics.views import Topic

MAX_TILES = 30
_SMALLEST_SHARE = 0.018
"""A smaller topic is drawn at this share, so that its tile can be read and touched."""
_TEXT_STRETCH = 2.2
"""Names fit better in tiles that are this much wider than tall."""


@dataclass(frozen=True)
class Tile:
    topic: Topic
    x: float
    y: float
    width: float
    height: float


def treemap(topics: Sequence[Topic], aspect: float) -> list[Tile]:
    """The largest topics, in a frame that is `aspect` times as wide as it is tall."""
    shown = sorted(topics, key=lambda topic: -topic.size)[:MAX_TILES]
    least = _SMALLEST_SHARE * sum(topic.size for topic in shown)
    stretch = aspect / _TEXT_STRETCH
    areas = squarify.normalize_sizes([max(t.size, least) for t in shown], 100 * stretch, 100)
    boxes = squarify.squarify(areas, 0, 0, 100 * stretch, 100)
    return [
        Tile(topic, box["x"] / stretch, box["y"], box["dx"] / stretch, box["dy"])
        for topic, box in zip(shown, boxes, strict=True)
    ]


@dataclass(frozen=True)
class Bar:
    years: FacetValue
    first: int
    last: int
    height: float


def year_bars(ranges: Sequence[FacetValue]) -> list[Bar | None]:
    """A bar for each range of years, and None for each stretch without a record."""
    tallest = max((years.count for years in ranges), default=0)
    bars: list[Bar | None] = []
    for years in ranges:
        first, _, last = years.value.partition("-")
        if bars and bars[-1] and bars[-1].last + 1 < int(first):
            bars.append(None)
        bars.append(Bar(years, int(first), int(last or first), max(2, 100 * years.count / tallest)))
    return bars
