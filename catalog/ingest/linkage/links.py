"""The data classes of record linkage: a file's candidate records, and the links found to them."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from catalog.ingest.linkage.comparison import MatchLevel


@dataclass
class LinkCandidates:
    """The numbers of one source's records that have the id or the title key of some row."""

    by_id: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    by_title: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


class PossibleLink(NamedTuple):
    """A stored record that a row may be. The row is added, and the two are a doubtful pair."""

    record: int
    by: str
    """What they have in common, such as "id" or "title"."""
    may_be_same_item: bool = True
    """If so, the withdrawal of one applies to the other."""


@dataclass
class Links:
    """The result of linking a file to a source. Rows are positions, and records are numbers."""

    records: dict[int, int] = field(default_factory=dict)
    """The record that each row is linked to, one to one. The other rows are new."""
    identical: set[int] = field(default_factory=set)
    """The rows that equal their stored records."""
    possible: dict[int, PossibleLink] = field(default_factory=dict)

    id_comparisons: Counter[MatchLevel] = field(default_factory=Counter)
    """How the rows whose id the source knows compare with the records that have it."""
    same_item_count: int = 0
    """Rows linked without an id, which agree with their record in all distinguishing values."""
    proposal_count: int = 0
    """Further rows that pair off with a record, and are linked only if the file is complete."""
    known_ids: Container[str] = ()
    """The ids in the file that the source already has."""
