"""`Request`: the validated, immutable parameters of a search."""

from dataclasses import dataclass
from numbers import Integral

from catalog.errors import QueryError
from catalog.index.schema import SORT_KEYS, TERM_FACETS

MAX_QUERY_LENGTH = 10_000
MAX_FILTERS = 20
FILTERS = (*TERM_FACETS, "year")
SORTS = ("relevance", "year", "oldest", *SORT_KEYS)


@dataclass(frozen=True)
class Request:
    query: str = ""
    """A blank query matches every record, which is how a topic is browsed."""
    limit: int = 10
    offset: int = 0
    topic: str | None = None
    any: bool = False
    """Match records that hold any of the words, instead of all."""
    scan: float | None = None
    """Score only the records of the best topics, up to this share of the collection."""
    filters: tuple[tuple[str, str], ...] = ()
    """(facet, value) pairs, all of which must hold."""
    sort: str = "relevance"
    """One of `SORTS`. `year` puts the newest first."""

    def __post_init__(self) -> None:
        if len(self.query) > MAX_QUERY_LENGTH:
            raise QueryError(f"A query can have at most {MAX_QUERY_LENGTH:,} characters.")
        if not all(isinstance(n, Integral) and int(n) >= 0 for n in (self.limit, self.offset)):
            raise QueryError("limit and offset are whole numbers, and cannot be negative.")
        if self.scan is not None and not 0 < self.scan <= 1:
            raise QueryError("scan is a share of the collection: above 0, and at most 1.")
        if self.sort not in SORTS:
            raise QueryError(f"sort must be one of {', '.join(SORTS)}.")
        if len(self.filters) > MAX_FILTERS:
            raise QueryError(f"A search can have at most {MAX_FILTERS} filters.")
        for facet, value in self.filters:
            if facet not in FILTERS:
                raise QueryError(f"{facet!r} is not a facet. They are {', '.join(FILTERS)}.")
            if not isinstance(value, str):
                raise QueryError(f"The value of the {facet} filter must be text, not {value!r}.")
