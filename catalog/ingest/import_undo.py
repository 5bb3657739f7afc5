"""Undoes a whole import from its log, keeping what staff have done to its records since."""

from sqlite3 import Connection

from catalog.errors import CatalogError, NotFoundError, QuestionError
from catalog.ingest.changeset import replace_record
from catalog.ingest.column_mappings import private_entries
from catalog.ingest.corrections import with_columns
from catalog.ingest.linkage.keys import stored_keys
from catalog.ingest.upgrading import refresh_keys
from catalog.model.ids import RECORD_IDS
from catalog.store import (
    corrections,
    document_paths,
    imports,
    match_keys,
    records,
    sources,
    versions,
    withdrawals,
)
from catalog.store.corrections import Corrections
from catalog.store.imports import ImportChange, ImportRow
from catalog.store.sources import UNDONE, SourceProfile


def undo(db: Connection, number: int | None, force: bool) -> tuple[int, set[int]]:
    """Undo an import, by default the latest. Returns its number and the records that changed."""
    active = [row for row in imports.listed(db) if not row.undone]
    found = [row for row in active if number in (None, row.number)]
    if not found:
        raise NotFoundError(f"There is no import {'' if number is None else f'{number} '}to undo.")
    chosen = found[-1]
    later = [row for row in active if row.number > chosen.number]
    added = imports.added_by(db, chosen.number)
    changed = {*added, *imports.changed_records(db, chosen.number)}
    for row in reversed(later):
        if overlap := changed.intersection(imports.changed_records(db, row.number)):
            raise CatalogError(
                f"Cannot undo import {chosen.number}: import {row.number} has since changed"
                f" {len(overlap):,} of its records, such as {RECORD_IDS.of(min(overlap))}."
                " Undo that one first."
            )
    if (columns := chosen.report["made_private"]) and not force:
        raise QuestionError(
            f"Undoing import {chosen.number} would make {', '.join(map(repr, columns))} public"
            " again. Nothing was changed. If that is meant, add --force."
        )
    refresh_keys(db)
    for change in reversed(imports.changes(db, chosen.number)):
        _revert(db, change)
    _move_to_undone(db, added)
    _restore_sources(db, chosen, later)
    imports.mark_undone(db, chosen.number)
    return chosen.number, changed


def _revert(db: Connection, change: ImportChange) -> None:
    number = change.record
    match change.action:
        case "revived":
            _move_to_undone(db, [number])
        case "updated":
            imported = versions.imported(db, number)
            replace_record(db, number, imported[-1], imported[change.detail])
        case "moved":
            document_paths.put(db, number, change.detail)
        case "corrected":
            corrections.put(db, number, _reverted(corrections.of(db, number), *change.detail))
        case "withdrew":
            withdrawals.drop(db, number, change.detail)
        case "reinstated":
            withdrawals.add(db, number, change.detail)


def _reverted(present: Corrections, before: Corrections, after: Corrections) -> Corrections:
    """Revert only the corrections that are still as the import left them."""
    columns = [layer.get("columns", {}) for layer in (present, before, after)]
    unchanged = {n for n in after if n != "columns" and present.get(n, ...) == after[n]}
    result = {n: value for n, value in present.items() if n not in {*unchanged, "columns"}}
    result |= {name: before[name] for name in unchanged & before.keys()}
    cells = _reverted(*columns) if any(columns) else {}
    return with_columns(result, cells)


def _move_to_undone(db: Connection, numbers: list[int]) -> None:
    """Move records to the hidden source, so that a new import revives their ids and corrections."""
    for number, record in zip(numbers, records.fetch_imported(db, numbers), strict=True):
        match_keys.drop(db, *stored_keys(record, number, records.source_of(db, number)))
        versions.set_source(db, number, UNDONE)
        withdrawals.add(db, number, "undone")


def _restore_sources(db: Connection, undone: ImportRow, later: list[ImportRow]) -> None:
    used_since = {name for row in later for name in row.profiles}
    for source in sources.listed(db):
        if source.name in undone.profiles and not sources.size(db, source.number):
            sources.put_former_mapping(db, source.name, private_entries(source.profile.mapping))
        if source.name in undone.profiles.keys() - used_since:
            sources.set_profile(db, source.number, SourceProfile(**undone.profiles[source.name]))
    sources.drop_empty(db)
