"""The result types of a search (hits, topics, facet values, groups), and their JSON form."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from catalog.index.index import Index
from catalog.index.matches import Matches
from catalog.model.ids import RECORD_IDS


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
    hits: list[Hit]
    """Its best few matches."""


@dataclass(frozen=True)
class FacetValue:
    value: str
    """The value to pass to a filter."""
    label: str
    count: int


@dataclass(frozen=True)
class Group:
    """A temporary topic, made by clustering the results of a search."""

    label: str
    keywords: list[str]
    hits: list[Hit]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"count": len(self.hits)}


@dataclass(frozen=True)
class Results:
    """One page of results. `near_misses` and `did_you_mean` are computed when first read."""

    total: int
    topics: list[TopicHit]
    hits: list[Hit]
    facets: Mapping[str, list[FacetValue]]
    scanned: int
    """How many records the search covered."""
    in_scope: int
    """How many it would have covered without `scan`."""
    _near_misses: Callable[[], list[Hit]] = field(compare=False, repr=False)
    _did_you_mean: Callable[[], str | None] = field(compare=False, repr=False)

    @cached_property
    def near_misses(self) -> list[Hit]:
        """When few records hold all the words, the best of those that hold some."""
        return self._near_misses()

    @cached_property
    def did_you_mean(self) -> str | None:
        return self._did_you_mean()

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "topics": [asdict(topic) for topic in self.topics],
            "hits": [asdict(hit) for hit in self.hits],
            "near_misses": [asdict(hit) for hit in self.near_misses],
            "did_you_mean": self.did_you_mean,
            "facets": {name: list(map(asdict, values)) for name, values in self.facets.items()},
            "scanned": self.scanned,
            "in_scope": self.in_scope,
        }


def hits_of(index: Index, matches: Matches) -> list[Hit]:
    hits = []
    ids = map(RECORD_IDS.of, index.numbers.take(matches.docs).tolist())
    for id, doc, score in zip(ids, matches.docs.tolist(), matches.scores.tolist(), strict=True):
        segment, local_doc = index.segment_of(doc)
        hits.append(
            Hit(id, segment.source_ids[local_doc], segment.titles[local_doc], round(score, 4))
        )
    return hits
