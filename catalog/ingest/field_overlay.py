"""Merges a row into its stored record, changing only the fields that the file has columns for."""

from dataclasses import dataclass
from typing import Any

from catalog.formats import round_trip
from catalog.formats.crosswalk import ACCUMULATING_FIELDS
from catalog.ingest.file_info import FileInfo
from catalog.ingest.private_columns import newly_private
from catalog.model.record import FIELDS, Record
from catalog.store.sources import SourceProfile

WHOLE_RECORD_FAMILIES = ("marc", "dublin core")
"""Format families whose records come whole, so that a missing tag is a removed value."""


@dataclass(frozen=True)
class Overlay:
    """The fields and the case-folded columns that a file's rows overwrite."""

    fields: frozenset[str]
    columns: frozenset[str]
    partial_fields: frozenset[str]
    """Fields that are gathered from several columns, of which the file has only some."""

    @staticmethod
    def of(file: FileInfo, profile: SourceProfile) -> "Overlay":
        columns = file.effective_columns
        if file.family in WHOLE_RECORD_FAMILIES:
            columns = {**profile.columns.get(file.family, {}), **columns}
        given, known = {n.casefold(): f for n, f in columns.items()}, profile.known_columns
        # A column that is now mapped elsewhere takes its value out of the field that it filled.
        fields = {*given.values(), *map(known.get, given), *newly_private(file, profile).values()}

        lacking = {field for name, field in known.items() if name not in given}
        renamed = {field for name, field in given.items() if name not in known}
        partial_fields = lacking.intersection(given.values(), ACCUMULATING_FIELDS) - renamed
        return Overlay(
            frozenset(filter(None, fields)),
            frozenset(given),
            frozenset(filter(None, partial_fields)),
        )

    def merge(self, stored: Record, row: Record) -> Record:
        values: dict[str, Any] = {
            name: getattr(row if name in self.fields else stored, name) for name in FIELDS
        }
        for name in self.partial_fields:
            values[name] = _merged_list(name, getattr(stored, name), getattr(row, name))
        spellings = {name.casefold(): name for name in stored.columns}
        columns = {
            n: cell for n, cell in stored.columns.items() if n.casefold() not in self.columns
        }
        for name, cell in row.columns.items():
            spelling = spellings.get(name.casefold(), name)
            columns[name if spelling in row.columns else spelling] = cell
        return Record(**values, columns=columns, original=_merged_original(stored, row))


def _merged_list(field: str, stored: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """Add to a list field. Identifiers replace by scheme: a new ISBN leaves the DOI."""
    if field == "identifiers":
        schemes = {item.partition(":")[0] for item in given}
        stored = tuple(i for i in stored if i in given or i.partition(":")[0] not in schemes)
    return tuple(dict.fromkeys(stored + given))


def _merged_original(stored: Record, row: Record) -> str:
    """Merge the cells of two table rows. A row never replaces MARC or a document's file name."""
    before, after = round_trip.original_cells(stored), round_trip.original_cells(row)
    if before and after:
        return (
            row.original
            if before.keys() <= after.keys()
            else round_trip.as_original(before | after)
        )
    is_richer = (stored.is_marc and not row.is_marc) or (stored.is_document and not row.is_document)
    return stored.original if is_richer else row.original


def attach_document(metadata: Record, document: Record) -> Record:
    """A record from a row, with the document's text, and its values for any empty fields."""
    values = {name: getattr(metadata, name) or getattr(document, name) for name in FIELDS}
    columns = {**document.columns, **metadata.columns}
    values["text"] = document.text
    return Record(**values, columns=columns, original=document.original)
