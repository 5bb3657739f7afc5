"""What goes into comparing a file with one source, and what comes out."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from catalog.ingest.comparing import Comparison


@dataclass
class MatchInput:
    """The records of one source that have the id or the title key of some row."""

    by_id: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    by_title: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


class Doubt(NamedTuple):
    """A stored record that a row is added beside, though they may be one."""

    record: int
    by: str
    """What they have in common."""
    may_be_same_item: bool = True


@dataclass
class MatchResult:
    """Rows are given by their positions, and stored records by their numbers."""

    records: dict[int, int] = field(default_factory=dict)
    """The record that each row is. No two different rows have the same, and the rest are new."""
    identical: set[int] = field(default_factory=set)
    """The rows that are exactly as they are stored."""
    doubts: dict[int, Doubt] = field(default_factory=dict)

    by_id: Counter[Comparison] = field(default_factory=Counter)
    """How the rows whose id the source knows agree with the records that have it."""
    same_items: int = 0
    """Rows that no id vouches for, but that agree with a record in all that tells items apart."""
    proposed: int = 0
    """Further rows that would pair off with a record if the file were the whole source again."""
    known_ids: Container[str] = ()
    """The ids in the file that the source already has."""
