"""Rows that come back from the catalog's own exports. What was edited in them is a correction.

The stamp names the version that was exported, so only the cells that differ from that version
count, and an old export undoes nothing that has changed since.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from catalog.formats import round_trip
from catalog.ingest.changeset import Changeset
from catalog.ingest.comparing import Comparison, agreement
from catalog.ingest.corrections import differences, layered
from catalog.ingest.outcomes import Outcomes
from catalog.ingest.private_columns import kept_out
from catalog.model import cleaning
from catalog.model.privacy import PublicFields
from catalog.model.record import CORRECTABLE_FIELDS, Record
from catalog.model.stamps import STAMP, full_stamp_of, stamp_of
from catalog.store import records, sources, versions
from catalog.store.corrections import Corrections

_NUMBER = re.compile(r"[0-9]*\.?[0-9]+(?:[eE]\+?[0-9]+)?")
_Test = Callable[[str, object], bool]


@dataclass
class Returned:
    """The records that a file's stamps name, each with what was edited in it."""

    db: Connection
    public: PublicFields
    edits: dict[int, Corrections] = field(default_factory=dict)
    repeats: int = 0
    _rows: dict[int, Record] = field(default_factory=dict)
    """Those that were edited."""

    def others(self, rows: Iterable[Record]) -> Iterator[Record]:
        """The rows of other catalogs or of none, and those copied to describe a new work."""
        for row in rows:
            found = STAMP.fullmatch(row.stamp) if row.stamp else None
            number = int(found[1]) if found else 0
            exported = self._exported(number, row.stamp) if number else []
            if not exported:
                yield row
            elif _is_another_work(exported[-1], row):
                yield _as_new(row, exported[-1])
            elif spare := self._take(number, row, _edits(exported, row)):
                yield _as_new(spare, exported[-1])

    def apply(self, changeset: Changeset, outcomes: Outcomes) -> None:
        """An edit that the record already has is no change."""
        outcomes.counts["unchanged"] += self.repeats + sum(not e for e in self.edits.values())
        for number, row in self._rows.items():
            (before,) = records.fetch(self.db, [number])
            if edits := _also_in(self.edits[number], differences(before, row)):
                changeset.correct(number, self._kept_private(number, before, row, edits))
            (after,) = records.fetch(self.db, [number])
            outcomes.note("updated" if edits else "unchanged", number, after, before)

    def _kept_private(
        self, number: int, now: Record, row: Record, edits: Corrections
    ) -> Corrections:
        """An export from before a column was made private still has it in the field."""
        profile = sources.numbered(self.db, records.source_of(self.db, number)).profile
        exported = self._exported(number, row.stamp)[-1]
        was_public = now.columns.keys() - exported.columns.keys()
        for column, name in kept_out(profile).items():
            if column in was_public and name in edits and getattr(exported, name):
                others = {key: value for key, value in edits.items() if key != name}
                edits = layered(others, {"columns": {column: cleaning.prose(edits[name])}})
        return edits

    def _take(self, number: int, row: Record, edits: Corrections) -> Record | None:
        """Of two rows with one stamp, the nearer is the record. Returns the other."""
        if edits == self.edits.get(number):
            self.repeats += 1
            return None
        if number in self.edits and _size(edits) >= _size(self.edits[number]):
            return row
        self.edits[number], spare = edits, self._rows.pop(number, None)
        if edits:
            self._rows[number] = row
        return spare

    def _exported(self, number: int, stamp: str) -> list[Record]:
        """The versions of the record that the stamp fits. None, if it is another catalog's."""
        if not records.source_of(self.db, number):
            return []
        history = [version.record for version in versions.history(self.db, number)]
        short = "-".join(stamp.split("-")[:2])
        return [version for version in history if full_stamp_of(version) == stamp] or [
            v for v in history if short in (stamp_of(v), stamp_of(self.public.view(v)))
        ]


def _as_new(row: Record, exported: Record) -> Record:
    """An id that was copied with the row is not the new work's."""
    return replace(row, source_id="") if row.source_id == exported.source_id else row


def _edits(exported: Sequence[Record], row: Record) -> Corrections:
    row = _with_numbers_as_exported(row, exported[-1])
    edits = _edited(exported[-1], row)
    is_exact = full_stamp_of(exported[-1]) == row.stamp
    return edits if is_exact else _surely_edited(edits, exported, row)


def _with_numbers_as_exported(row: Record, exported: Record) -> Record:
    """A spreadsheet rewrites what looks like a number, in headings too. That is no edit."""
    headings = {_number(name): name for name in exported.columns if name not in row.columns}
    columns = {headings.get(_number(name), name): cell for name, cell in row.columns.items()}
    for name, cell in exported.columns.items():
        if _is_rewritten(cell, columns.get(name, "")):
            columns[name] = cell
    values = ((name, getattr(exported, name)) for name in ("title", "call_number", "location"))
    fields = {name: value for name, value in values if _is_rewritten(value, getattr(row, name))}
    return replace(row, **fields, columns=columns)


def _number(text: str) -> float | str:
    return float(text) if _NUMBER.fullmatch(text) else text


def _is_rewritten(before: str, after: str) -> bool:
    """Excel keeps fifteen digits, and saves a long number in CSV with as few as three."""
    old, new = _number(before), _number(after)
    if isinstance(old, str) or isinstance(new, str):
        return False
    return math.isclose(old, new, rel_tol=5e-3 if "e" in after.lower() else 1e-14)


def _edited(exported: Record, row: Record) -> Corrections:
    """A column that was taken out of the file changes nothing, and nor does cleaning again."""
    edits = _also_in(differences(exported, row), differences(round_trip.as_read(exported), row))
    return _only(
        edits, lambda n, _: round_trip.has_cell(row, n), lambda n, _: round_trip.has_column(row, n)
    )


def _surely_edited(edits: Corrections, exported: Sequence[Record], row: Record) -> Corrections:
    """A short stamp fits several versions, and a public download lacks what is private.

    So an empty cell says nothing, and nor does a value that any of the versions has.
    """
    for version in exported:  # An untitled record is shown by its opening.
        edits = _also_in(edits, differences(replace(version, title=version.display_title), row))
    return _only(edits, lambda _, value: bool(value), lambda _, cell: bool(cell))


def _also_in(edits: Corrections, others: Corrections) -> Corrections:
    return _only(edits, lambda n, _: n in others, lambda n, _: n in others.get("columns", {}))


def _only(edits: Corrections, of_fields: _Test, of_columns: _Test) -> Corrections:
    columns = {name: c for name, c in edits.get("columns", {}).items() if of_columns(name, c)}
    fields = {name: v for name, v in edits.items() if name != "columns" and of_fields(name, v)}
    return fields | ({"columns": columns} if columns else {})


def _is_another_work(exported: Record, row: Record) -> bool:
    """Another title, together with another author, another id, or nothing else that it had."""
    found = agreement(exported, row)
    if found is Comparison.SAME or exported.display_title == row.display_title:
        return False
    has_other_id = bool(row.source_id) and row.source_id != exported.source_id
    kept = (
        n for n in CORRECTABLE_FIELDS if getattr(row, n) and getattr(row, n) == getattr(exported, n)
    )
    is_bare = not (any(kept) or row.columns.items() & exported.columns.items())
    return found is Comparison.CONTRADICTION or has_other_id or is_bare


def _size(edits: Corrections) -> tuple[bool, int]:
    return "title" in edits, len(edits)
