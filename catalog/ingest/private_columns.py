"""Keeps private columns out of public fields, through remapping, renaming and restores."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from catalog.formats import round_trip
from catalog.formats.crosswalk import PRIVATE, column_key
from catalog.ingest.changeset import replace_record
from catalog.ingest.column_mappings import combined, private_entries, private_names
from catalog.ingest.corrections import overlaid
from catalog.ingest.file_info import FileInfo
from catalog.ingest.upgrading import upgrade_store
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Notice
from catalog.store import corrections, records, sources
from catalog.store.corrections import Corrections
from catalog.store.sources import SourceProfile, SourceRow


def newly_private(file: FileInfo, profile: SourceProfile) -> dict[str, str]:
    """The columns that this file newly maps to private, each with the field that it filled."""
    known = profile.known_columns
    private = private_names(file.mapping) - private_names(profile.mapping)
    before = {
        name: known.get(name.casefold(), file.displaced.get(name))
        for name in file.columns
        if column_key(name) in private
    }
    return {name: field for name, field in before.items() if field}


def displaced_fields(profile: SourceProfile) -> dict[str, str]:
    """The columns that are mapped to private, each with the field that it would fill otherwise."""
    private = private_names(profile.mapping)
    return {name: field for name, field in profile.displaced.items() if column_key(name) in private}


def renamed_private(file: FileInfo, profile: SourceProfile) -> list[str]:
    """New columns that may be a private one renamed: it is missing, and they fill its field."""
    given, mapped = set(map(column_key, file.columns)), set(map(column_key, file.mapping))
    fields = {
        field for name, field in displaced_fields(profile).items() if column_key(name) not in given
    }
    known = profile.known_columns
    new = (name for name in file.columns if name.casefold() not in known)
    return [name for name in new if file.columns[name] in fields and column_key(name) not in mapped]


def inherited_mapping(db: Connection, name: str) -> dict[str, str]:
    """The private columns that a new source inherits from a present or former one of its name."""
    if source := sources.by_name(db, name):
        return private_entries(source.profile.mapping)
    return sources.former_mappings(db).get(name.casefold(), {})


def private_elsewhere(db: Connection, file: FileInfo) -> Iterator[Notice]:
    """A notice for each public column of a new source that another source keeps private."""
    public = {column_key(name): name for name, field in file.columns.items() if field}
    for source in sources.listed(db):
        for name in sorted(private_names(source.profile.mapping) & public.keys()):
            advice = f"to keep it private here too, give --map '{public[name]}={PRIVATE}'"
            cause = f"it is public in this new source, but private in {source.name!r}; {advice}"
            yield Notice(f"column {public[name]!r}", cause)


def made_private(record: Record, columns: Mapping[str, str]) -> Record:
    """The record with each column's value moved from the field that it filled to `columns`."""
    cells = round_trip.original_cells(record)
    for column, field in columns.items():
        value = getattr(record, field)
        if value and column not in record.columns and (not cells or cells.get(column)):
            text = cleaning.prose(value)
            blank: dict[str, Any] = {field: getattr(Record(), field)}
            record = replace(record, **blank, columns={**record.columns, column: text})
    return record


def private_corrections(db: Connection, number: int, columns: Mapping[str, str]) -> Corrections:
    """Corrections that move staff's values of these fields into the private columns, if any."""
    present = corrections.of(db, number)
    fields = {column: field for column, field in columns.items() if present.get(field)}
    blanks = {field: getattr(Record(), field) for field in fields.values()}
    cells = {column: cleaning.prose(present[field]) for column, field in fields.items()}
    return blanks | {"columns": cells} if fields else {}


def still_public(
    db: Connection, source: SourceRow, columns: Mapping[str, str]
) -> Iterator[tuple[int, Record, Record]]:
    """(number, record, `made_private` record) wherever one of the columns still fills a field."""
    numbers = records.of_source(db, source.number) if columns else []
    for number, stored in zip(numbers, records.fetch_imported(db, numbers), strict=True):
        if (record := made_private(stored, columns)) is not stored:
            yield number, stored, record


def carry_into_restored(restored: Connection, live: Connection) -> list[str]:
    """Make the live store's private columns private in a backup's store. Returns their names."""
    kept: list[str] = []
    for name in [*(source.name for source in sources.listed(live)), *sources.former_mappings(live)]:
        if not (private := inherited_mapping(live, name)):
            continue
        upgrade_store(restored)
        if restored_source := sources.by_name(restored, name):
            kept += _make_private(restored, restored_source, private)
        else:
            sources.put_former_mapping(restored, name, private)
    return kept


def _make_private(db: Connection, source: SourceRow, private: Mapping[str, str]) -> list[str]:
    names, profile = private_names(private), source.profile
    by_family = profile.columns.items()
    public = {
        n: f for _, fields in by_family for n, f in fields.items() if f and column_key(n) in names
    }
    for number, stored, record in still_public(db, source, public):
        replace_record(db, number, stored, record)
        if edits := private_corrections(db, number, public):
            corrections.put(db, number, overlaid(corrections.of(db, number), edits))
    columns = {
        family: {name: None if name in public else field for name, field in fields.items()}
        for family, fields in by_family
    }
    mapping = combined(profile.mapping, private)
    sources.set_profile(
        db,
        source.number,
        replace(
            profile, mapping=mapping, columns=columns, displaced={**profile.displaced, **public}
        ),
    )
    return list(public)
