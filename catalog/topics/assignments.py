"""`Assignments`: which records are in which leaves of a topic tree, as three parallel arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from catalog.model.topics import AssignmentRow
from catalog.support.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class Assignments:
    """A record has one primary leaf, and may have secondary memberships in others."""

    records: Ints
    """Record numbers, never docs."""
    leaves: Ints
    """Topic numbers, never positions. `leaf_positions` converts them."""
    is_primary: Mask

    @staticmethod
    def of(records: Ints, leaves: Ints | int, is_primary: bool = True) -> "Assignments":
        """Assignments that are all primary or all secondary. One leaf may be given for all."""
        count = len(records)
        return Assignments(records, np.full(count, leaves, np.int64), np.full(count, is_primary))

    @staticmethod
    def empty() -> "Assignments":
        return Assignments.of(np.zeros(0, np.int64), 0)

    @staticmethod
    def from_rows(rows: Iterable[AssignmentRow]) -> "Assignments":
        table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 3)
        records, leaves, is_primary = table.T
        return Assignments(records.copy(), leaves.copy(), is_primary.astype(bool))

    @staticmethod
    def concatenate(parts: Sequence["Assignments"]) -> "Assignments":
        return Assignments(
            np.concatenate([part.records for part in parts]),
            np.concatenate([part.leaves for part in parts]),
            np.concatenate([part.is_primary for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.records)

    def rows(self) -> Iterator[AssignmentRow]:
        # `sqlite3` binds an int faster than a bool.
        is_primary = self.is_primary.astype(np.int8)
        return zip(self.records.tolist(), self.leaves.tolist(), is_primary.tolist(), strict=True)

    def select(self, which: Mask | Ints | slice) -> "Assignments":
        return Assignments(self.records[which], self.leaves[which], self.is_primary[which])

    def primary(self) -> "Assignments":
        return self.select(self.is_primary)

    def secondary(self) -> "Assignments":
        return self.select(~self.is_primary)

    def for_records(self, records: Ints | Sequence[int]) -> "Assignments":
        return self.select(np.isin(self.records, records))

    def without_records(self, records: Ints) -> "Assignments":
        return self.select(~np.isin(self.records, records))

    def sorted_unique(self) -> "Assignments":
        """Sorted by record and then by leaf, with each pair of the two kept once."""
        ordered = self.select(np.lexsort((self.leaves, self.records)))
        is_first = np.ones(len(ordered), bool)
        is_first[1:] = (np.diff(ordered.records) != 0) | (np.diff(ordered.leaves) != 0)
        return ordered.select(is_first)

    def leaf_positions(self, topic_numbers: Ints | Sequence[int]) -> Ints:
        """Each leaf's position in the tree whose topics have these numbers, or -1 if absent."""
        numbers = np.asarray(topic_numbers)
        position_of = np.full(max(numbers.max(), self.leaves.max(initial=0)) + 1, -1, np.int32)
        position_of[numbers] = np.arange(len(numbers))
        return position_of[self.leaves]
