"""Proposes one-to-one pairs between the rows and the stored records that are still unlinked.

`by_content` accepts a proposal only where the file is evidently complete.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from catalog.ingest.linkage.blocking import BlockIndex, shared_blocks
from catalog.ingest.linkage.features import AUTHORS, TITLE, Features
from catalog.ingest.linkage.thresholds import is_many


@dataclass(frozen=True)
class Proposal:
    row: Features
    stored: Features
    is_same_item: bool
    """Whether they agree in everything that could tell two items apart."""


class OneToOnePairing:
    """A pair may differ in one `distinguishing` value, but never in a `decisive` one.

    `counted` are the distinguishing values, less those that changed throughout the file, as when
    the owner restyles all call numbers. `rows` and `stored` hold what is still unpaired.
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
        self.counted = self.distinguishing - self._changed_throughout(file_size)

    def pair_same_titles(self) -> None:
        self._pair_equal_in(self.distinguishing)
        self._pair_equal_in(self.counted)
        for name in sorted(self.counted):
            self._pair_equal_in(self.counted - {name})

    def pair_spelling_variants(self, extra: Iterable[Features]) -> None:
        """`extra` are more stored records, whose titles the file may have in another spelling."""
        self.stored |= dict.fromkeys(extra)
        index = BlockIndex(self.stored)
        edges = [
            (r, s) for r in self.rows for s in index.candidates(r) if self._is_correction(r, s)
        ]
        degrees = Counter(end for edge in edges for end in edge)
        for row, stored in edges:
            if degrees[row] == degrees[stored] == 1:
                self._propose(row, stored)

    def may_be_same_item(self, row: Features, stored: Features, is_complete: bool) -> bool:
        """`is_complete` says that the file should have had the stored record, but lacks it."""
        conflicts = row.conflicts(stored, self.counted | self.decisive)
        if conflicts & self.decisive:
            return False
        if conflicts & {TITLE, AUTHORS}:
            shares_other = row.shares(stored, TITLE) or row.shares(stored, AUTHORS)
            return is_complete and len(conflicts) == 1 and shares_other
        return "source_id" not in conflicts or (is_complete and len(conflicts) == 1)

    def _is_correction(self, row: Features, stored: Features) -> bool:
        conflicts = row.conflicts(stored, self.counted | self.decisive)
        if conflicts & {TITLE, AUTHORS}:
            shares_identifier = row.shares(stored, "identifiers") or row.shares(stored, "url")
            return len(conflicts) == 1 and shares_identifier
        return len(conflicts) <= 1 and not conflicts & self.decisive

    def _pair_equal_in(self, names: frozenset[str]) -> None:
        """A block of n rows and n records pairs off only if nothing tells either side's n apart."""
        compared, counted_names = (TITLE, AUTHORS, *names, *self.decisive), tuple(self.counted)
        for rows, stored in list(
            shared_blocks(self.rows, self.stored, lambda f: _hashes(f, compared))
        ):
            are_alike = all(
                len({_hashes(f, counted_names) for f in s}) == 1 for s in (rows, stored)
            )
            if len(rows) == len(stored) and are_alike:
                for pair in zip(rows, stored, strict=True):
                    self._propose(*pair)

    def _propose(self, row: Features, stored: Features) -> None:
        names = tuple(self.distinguishing)
        self.proposals.append(Proposal(row, stored, _hashes(row, names) == _hashes(stored, names)))
        del self.rows[row], self.stored[stored]

    def _serial_numbers(self, file_size: int) -> set[str]:
        """Columns of unknown meaning in which no two rows or records have the same value."""
        if len(self.rows) < file_size:
            return set()
        items = [*self.rows, *self.stored]
        columns = (name for name in items[0].hashes if name.startswith("columns."))
        return {n for n in columns if len({f.hashes.get(n) for f in items}) == len(items)}

    def _changed_throughout(self, file_size: int) -> set[str]:
        changes = Counter(
            name
            for rows, stored in shared_blocks(
                self.rows, self.stored, lambda f: _hashes(f, (TITLE, AUTHORS))
            )
            if len(rows) == len(stored) == 1
            for name in self.distinguishing
            if rows[0].hashes.get(name) != stored[0].hashes.get(name)
        )
        return {name for name, n in changes.items() if is_many(n, file_size)}


def _hashes(features: Features, names: Sequence[str]) -> tuple[int | None, ...]:
    return tuple(map(features.hashes.get, names))
