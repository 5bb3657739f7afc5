"""The result classes of `Catalog.evaluate`, `evaluate_search` and `compare`.

docs/evaluation.md defines each measure.
"""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Agreement:
    """How well a tree matches a column's classes, over the records that have a value in it.

    Attributes:
        column: The column's name, as the records have it.
        records: The number of records with a value in it.
        classes: The number of different values.
        nmi: Normalised mutual information of classes and top topics, from 0 to 1.
        adjusted_rand: Agreement on pairs of records: 0 for random topics, and 1 at best.
        purity: The share of records that are of their top topic's commonest class.
        entropy: The mean entropy of the classes in a top topic, in bits. Lower is better.
        f_measure: The mean over classes of the best F1 of any topic at any level.
    """

    column: str
    records: int
    classes: int
    nmi: float
    adjusted_rand: float
    purity: float
    entropy: float
    f_measure: float


@dataclass(frozen=True)
class LabelCoverage:
    """A topic's label, and how well it describes the topic's records.

    Attributes:
        label: The topic's name.
        size: The number of its records, secondary memberships included.
        coverage: The share of them that contain the label, or one of the phrases joined in it.
    """

    label: str
    size: int
    coverage: float


@dataclass(frozen=True)
class Evaluation:
    """The scores of one tree, as `Catalog.evaluate` returns them. Means are weighted by size.

    Attributes:
        records: The number of records scored.
        unsorted: How many of them are in "Unsorted".
        topics: The number of topics at all levels, without "General" and "Unsorted".
        top_topics: The label, size and coverage of each top topic.
        overall_similarity: The mean cosine between the tf-idf vectors within a top topic.
        top_name_coverage: The mean `LabelCoverage.coverage` of the top topics.
        name_coverage: The mean `LabelCoverage.coverage` of all topics.
        against: The agreement with a column, or None if none was given.
    """

    records: int
    unsorted: int
    topics: int
    top_topics: list[LabelCoverage]
    overall_similarity: float
    top_name_coverage: float
    name_coverage: float
    against: Agreement | None

    def as_json(self) -> dict[str, Any]:
        """The attributes as nested dicts and lists, as `catalog evaluate --json` prints them."""
        return asdict(self)


@dataclass(frozen=True)
class Retrieval:
    """The quality of search at one setting of `scan`, as means over the judged queries.

    Attributes:
        queries: The number of queries that have a relevant record.
        scan: The share of the records that a search was allowed to score.
        scanned: The share that it did score.
        ndcg_at_10: Normalised discounted cumulative gain of the first 10 results.
        precision_at_10: The number of relevant records among the first 10, over 10.
        recall_at_100: The share of the relevant records that are among the first 100.
    """

    queries: int
    scan: float
    scanned: float
    ndcg_at_10: float
    precision_at_10: float
    recall_at_100: float

    def as_json(self) -> dict[str, Any]:
        """The attributes as a dict, as `catalog evaluate --queries FILE --json` prints them."""
        return asdict(self)


@dataclass(frozen=True)
class Trial:
    """One algorithm's result in `Catalog.compare`.

    Attributes:
        algorithm: The algorithm's name.
        seconds: The time to build and label the whole tree, or None if it failed.
        evaluation: The tree's scores, or None if it failed.
        error: Why it failed, or None.
    """

    algorithm: str
    seconds: float | None = None
    evaluation: Evaluation | None = None
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        """The attributes as nested dicts and lists, as `catalog compare --json` prints them."""
        return asdict(self)
