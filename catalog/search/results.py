"""What a search returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Hit:
    id: str
    source_id: str
    title: str
    score: float


@dataclass(frozen=True)
class TopicHit:
    id: str
    label: str
    count: int
    """How many of the matches the topic holds."""
    path: tuple[str, ...]
    """The labels of the topics above it."""


@dataclass(frozen=True)
class FacetValue:
    value: str
    count: int


@dataclass(frozen=True)
class Results:
    total: int
    topics: list[TopicHit]
    hits: list[Hit]
    facets: Mapping[str, list[FacetValue]]
    scanned: int
    """How many records the search covered."""
    in_scope: int
    """How many it would have covered without `scan`."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
