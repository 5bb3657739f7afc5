"""What `evaluate` and `compare` tell their caller. docs/evaluation.md defines each figure."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Agreement:
    """How well a tree matches a column, over the records that have a value in it."""

    column: str
    records: int
    classes: int
    nmi: float
    adjusted_rand: float
    purity: float
    entropy: float
    f_measure: float


@dataclass(frozen=True)
class TopicName:
    label: str
    size: int
    coverage: float
    """The share of the topic's records that hold its name."""


@dataclass(frozen=True)
class Evaluation:
    records: int
    unsorted: int
    topics: int
    """At all levels, without "General" and "Unsorted"."""
    top_topics: list[TopicName]
    overall_similarity: float
    top_name_coverage: float
    name_coverage: float
    against: Agreement | None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Retrieval:
    """Means over the judged queries, at one setting of `scan`."""

    queries: int
    scan: float
    scanned: float
    """The share of the records that were in fact scored."""
    ndcg_at_10: float
    precision_at_10: float
    recall_at_100: float

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Trial:
    """One algorithm's part in a comparison. If it failed, it has only an `error`."""

    algorithm: str
    seconds: float | None = None
    """To build and name the whole tree."""
    evaluation: Evaluation | None = None
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
