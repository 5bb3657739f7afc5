"""Pairs the rows that are left over with the stored records that are left over, one to one.

The pairs are only proposals. `matching` takes them where the file is evidently whole.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from catalog.ingest.features import AUTHORS, TITLE, Features
from catalog.ingest.thresholds import is_many

T = TypeVar("T")

_LARGEST_BLOCK = 50


@dataclass(frozen=True)
class Proposal:
    row: Features
    stored: Features
    is_same_item: bool
    """Whether they agree in everything that could tell two items apart."""


def blocks(
    rows: Iterable[T], stored: Iterable[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[list[T], list[T]]]:
    """The rows and the stored records of each key that both sides have."""
    found: defaultdict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((rows, stored)):
        for item in items:
            found[key(item)][side].append(item)
    return (block for block in found.values() if all(block))


class Neighbours:
    """Finds the stored records that share a blocking key with a row."""

    def __init__(self, stored: Iterable[Features]) -> None:
        self._blocks: defaultdict[object, list[Features]] = defaultdict(list)
        for record in stored:
            for key in record.blocking_keys():
                self._blocks[key].append(record)

    def of(self, row: Features) -> list[Features]:
        """A key that very many records have says nothing, unless it is the title and author."""
        first, *others = (self._blocks.get(key, []) for key in row.blocking_keys())
        small = (record for block in others if len(block) <= _LARGEST_BLOCK for record in block)
        return list(dict.fromkeys([*first[:_LARGEST_BLOCK], *small]))


class Pairing:
    """A pair may differ in one `distinguishing` value, but never in a `decisive` one.

    A column that the owner has restyled throughout the file does not count as a difference.
    """

    def __init__(
        self,
        rows: Sequence[Features],
        stored: Sequence[Features],
        distinguishing: frozenset[str],
        decisive: frozenset[str],
        file_size: int,
    ) -> None:
        self.rows, self.stored = dict.fromkeys(rows), dict.fromkeys(stored)
        self.proposals: list[Proposal] = []
        self.decisive = decisive
        self.distinguishing = (distinguishing | self._serial_numbers(file_size)) - decisive
        self.counted = self.distinguishing - self._restyled(file_size)

    def pair_same_titles(self) -> None:
        self._pair_equal_in(self.distinguishing)
        self._pair_equal_in(self.counted)
        for name in sorted(self.counted):
            self._pair_equal_in(self.counted - {name})

    def pair_respelt(self, more: Iterable[Features]) -> None:
        """`more` are further stored records that the file may lack only in name."""
        self.stored |= dict.fromkeys(more)
        neighbours = Neighbours(self.stored)
        edges = [(r, s) for r in self.rows for s in neighbours.of(r) if self._is_correction(r, s)]
        degrees = Counter(end for edge in edges for end in edge)
        for row, stored in edges:
            if degrees[row] == degrees[stored] == 1:
                self._propose(row, stored)

    def may_be_one_item(self, row: Features, stored: Features, is_whole: bool) -> bool:
        """`is_whole` says that the file should have had the stored record, and has not."""
        conflicts = row.conflicts(stored, self.counted | self.decisive)
        if conflicts & self.decisive:
            return False
        if conflicts & {TITLE, AUTHORS}:
            has_other = row.shares(stored, TITLE) or row.shares(stored, AUTHORS)
            return is_whole and len(conflicts) == 1 and has_other
        return "source_id" not in conflicts or (is_whole and len(conflicts) == 1)

    def _is_correction(self, row: Features, stored: Features) -> bool:
        conflicts = row.conflicts(stored, self.counted | self.decisive)
        if conflicts & {TITLE, AUTHORS}:
            has_number = row.shares(stored, "identifiers") or row.shares(stored, "url")
            return len(conflicts) == 1 and has_number
        return len(conflicts) <= 1 and not conflicts & self.decisive

    def _pair_equal_in(self, names: frozenset[str]) -> None:
        """Several pair off with as many only if nothing on either side tells them apart."""
        compared, all_counted = (TITLE, AUTHORS, *names, *self.decisive), tuple(self.counted)
        for rows, stored in list(blocks(self.rows, self.stored, lambda f: _cells(f, compared))):
            are_alike = all(len({_cells(f, all_counted) for f in s}) == 1 for s in (rows, stored))
            if len(rows) == len(stored) and are_alike:
                for pair in zip(rows, stored, strict=True):
                    self._propose(*pair)

    def _propose(self, row: Features, stored: Features) -> None:
        names = tuple(self.distinguishing)
        self.proposals.append(Proposal(row, stored, _cells(row, names) == _cells(stored, names)))
        del self.rows[row], self.stored[stored]

    def _serial_numbers(self, file_size: int) -> set[str]:
        """Columns of unknown meaning in which no two rows or records have the same value."""
        if len(self.rows) < file_size:
            return set()
        everyone = [*self.rows, *self.stored]
        columns = (name for name in everyone[0].cells if name.startswith("columns."))
        return {n for n in columns if len({f.cells.get(n) for f in everyone}) == len(everyone)}

    def _restyled(self, file_size: int) -> set[str]:
        changes = Counter(
            name
            for rows, stored in blocks(
                self.rows, self.stored, lambda f: _cells(f, (TITLE, AUTHORS))
            )
            if len(rows) == len(stored) == 1
            for name in self.distinguishing
            if rows[0].cells.get(name) != stored[0].cells.get(name)
        )
        return {name for name, n in changes.items() if is_many(n, file_size)}


def _cells(features: Features, names: Sequence[str]) -> tuple[int | None, ...]:
    return tuple(map(features.cells.get, names))
