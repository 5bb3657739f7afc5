"""Turns the edits in a re-imported export of this catalog into corrections.

Each exported row has a stamp that names its record and version. Only the cells that differ from
that version count, so an old export undoes nothing that has changed since.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from catalog.formats import round_trip
from catalog.ingest.changeset import Changeset
from catalog.ingest.corrections import differences, overlaid, with_columns
from catalog.ingest.linkage.comparison import MatchLevel, compare
from catalog.ingest.private_columns import displaced_fields
from catalog.ingest.report_builder import ReportBuilder
from catalog.model import cleaning
from catalog.model.privacy import PublicFields
from catalog.model.record import CORRECTABLE_FIELDS, Record
from catalog.model.stamps import STAMP, full_stamp_of, stamp_of
from catalog.store import records, sources, versions
from catalog.store.corrections import Corrections

_NUMBER = re.compile(r"[0-9]*\.?[0-9]+(?:[eE]\+?[0-9]+)?")
_Predicate = Callable[[str, object], bool]


@dataclass
class EditedExport:
    """Collects the edits of a file's stamped rows, by record number, and applies them."""

    db: Connection
    public: PublicFields
    edits: dict[int, Corrections] = field(default_factory=dict)
    repeats: int = 0
    _edited_rows: dict[int, Record] = field(default_factory=dict)

    def other_rows(self, rows: Iterable[Record]) -> Iterator[Record]:
        """Take this catalog's stamped rows and yield the rest, with copies made for new works."""
        for row in rows:
            stamp = STAMP.fullmatch(row.stamp) if row.stamp else None
            number = int(stamp[1]) if stamp else 0
            exported = self._stamped_versions(number, row.stamp) if number else []
            if not exported:
                yield row
            elif _is_another_work(exported[-1], row):
                yield _as_new(row, exported[-1])
            elif surplus := self._assign(number, row, _edits(exported, row)):
                yield _as_new(surplus, exported[-1])

    def apply(self, changeset: Changeset, report: ReportBuilder) -> None:
        """Store the edits as corrections. One that the record already has counts as unchanged."""
        report.counts["unchanged"] += self.repeats + sum(not e for e in self.edits.values())
        for number, row in self._edited_rows.items():
            (before,) = records.fetch(self.db, [number])
            if edits := _intersection(self.edits[number], differences(before, row)):
                changeset.correct(number, self._redirect_private(number, before, row, edits))
            (after,) = records.fetch(self.db, [number])
            report.count("updated" if edits else "unchanged", number, after, before)

    def _redirect_private(
        self, number: int, current: Record, row: Record, edits: Corrections
    ) -> Corrections:
        """Move edits of a field to its column, if that was made private after the export."""
        profile = sources.by_number(self.db, records.source_of(self.db, number)).profile
        exported = self._stamped_versions(number, row.stamp)[-1]
        was_public = current.columns.keys() - exported.columns.keys()
        for column, name in displaced_fields(profile).items():
            if column in was_public and name in edits and getattr(exported, name):
                others = {key: value for key, value in edits.items() if key != name}
                edits = overlaid(others, {"columns": {column: cleaning.prose(edits[name])}})
        return edits

    def _assign(self, number: int, row: Record, edits: Corrections) -> Record | None:
        """Of two rows with one stamp, the less edited is the record. Returns the other, if any."""
        if edits == self.edits.get(number):
            self.repeats += 1
            return None
        if number in self.edits and _distance(edits) >= _distance(self.edits[number]):
            return row
        self.edits[number], surplus = edits, self._edited_rows.pop(number, None)
        if edits:
            self._edited_rows[number] = row
        return surplus

    def _stamped_versions(self, number: int, stamp: str) -> list[Record]:
        """The versions of the record that the stamp fits. Empty if it is another catalog's."""
        if not records.source_of(self.db, number):
            return []
        history = [version.record for version in versions.history(self.db, number)]
        short = "-".join(stamp.split("-")[:2])
        return [version for version in history if full_stamp_of(version) == stamp] or [
            v for v in history if short in (stamp_of(v), stamp_of(self.public.view(v)))
        ]


def _as_new(row: Record, exported: Record) -> Record:
    """The row without its source id, if that was copied from the exported record."""
    return replace(row, source_id="") if row.source_id == exported.source_id else row


def _edits(exported: Sequence[Record], row: Record) -> Corrections:
    row = _with_numbers_as_exported(row, exported[-1])
    edits = _changed_cells(exported[-1], row)
    is_exact = full_stamp_of(exported[-1]) == row.stamp
    return edits if is_exact else _unambiguous_edits(edits, exported, row)


def _with_numbers_as_exported(row: Record, exported: Record) -> Record:
    """Undo a spreadsheet's reformatting of numbers, in cells and headings, which is no edit."""
    headings = {_as_number(name): name for name in exported.columns if name not in row.columns}
    columns = {headings.get(_as_number(name), name): cell for name, cell in row.columns.items()}
    for name, cell in exported.columns.items():
        if _is_reformatted_number(cell, columns.get(name, "")):
            columns[name] = cell
    values = ((name, getattr(exported, name)) for name in ("title", "call_number", "location"))
    fields = {
        name: value for name, value in values if _is_reformatted_number(value, getattr(row, name))
    }
    return replace(row, **fields, columns=columns)


def _as_number(text: str) -> float | str:
    return float(text) if _NUMBER.fullmatch(text) else text


def _is_reformatted_number(before: str, after: str) -> bool:
    """Excel keeps fifteen digits, and saves a long number in CSV with as few as three."""
    old, new = _as_number(before), _as_number(after)
    if isinstance(old, str) or isinstance(new, str):
        return False
    return math.isclose(old, new, rel_tol=5e-3 if "e" in after.lower() else 1e-14)


def _changed_cells(exported: Record, row: Record) -> Corrections:
    """The differences, except for columns that the file lacks and effects of cleaning twice."""
    edits = _intersection(
        differences(exported, row), differences(round_trip.as_reimported(exported), row)
    )
    return _filtered(
        edits, lambda n, _: round_trip.has_cell(row, n), lambda n, _: round_trip.has_column(row, n)
    )


def _unambiguous_edits(edits: Corrections, exported: Sequence[Record], row: Record) -> Corrections:
    """Drop the edits that a short stamp cannot prove: empty cells, and any version's values.

    A short stamp fits several versions, and a public download lacks what is private.
    """
    for version in exported:  # An untitled record is shown by its opening.
        edits = _intersection(
            edits, differences(replace(version, title=version.display_title), row)
        )
    return _filtered(edits, lambda _, value: bool(value), lambda _, cell: bool(cell))


def _intersection(edits: Corrections, others: Corrections) -> Corrections:
    return _filtered(edits, lambda n, _: n in others, lambda n, _: n in others.get("columns", {}))


def _filtered(edits: Corrections, keep_field: _Predicate, keep_column: _Predicate) -> Corrections:
    columns = {name: c for name, c in edits.get("columns", {}).items() if keep_column(name, c)}
    fields = {name: v for name, v in edits.items() if name != "columns" and keep_field(name, v)}
    return with_columns(fields, columns)


def _is_another_work(exported: Record, row: Record) -> bool:
    """Whether the title differs, along with the author, the id or every other value."""
    comparison = compare(exported, row)
    if comparison is MatchLevel.SAME or exported.display_title == row.display_title:
        return False
    has_other_id = bool(row.source_id) and row.source_id != exported.source_id
    kept = (
        n for n in CORRECTABLE_FIELDS if getattr(row, n) and getattr(row, n) == getattr(exported, n)
    )
    is_bare = not (any(kept) or row.columns.items() & exported.columns.items())
    return comparison is MatchLevel.CONTRADICTION or has_other_id or is_bare


def _distance(edits: Corrections) -> tuple[bool, int]:
    return "title" in edits, len(edits)
