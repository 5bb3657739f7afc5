"""What a row changes in its record. A column that a file lacks is not an empty column."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from catalog.formats import round_trip
from catalog.formats.crosswalk import GATHERED
from catalog.ingest.inputs import File
from catalog.ingest.private_columns import newly_private
from catalog.model.record import FIELDS, Record
from catalog.store.sources import SourceProfile

Header = Mapping[str, str | None]
"""A file's columns or tags, each with the field that it fills."""

WHOLE_RECORDS = ("marc", "dublin core")
"""Families in which a record comes whole, so that a tag which it no longer has was removed."""


@dataclass(frozen=True)
class Overlay:
    """What a file has a say in. Columns are in lower case."""

    fields: frozenset[str]
    columns: frozenset[str]
    in_part: frozenset[str]
    """Fields that are gathered from several columns, of which the file has only some."""

    @staticmethod
    def of(file: File, profile: SourceProfile) -> "Overlay":
        header = file.header
        if file.family in WHOLE_RECORDS:
            header = {**profile.columns.get(file.family, {}), **header}
        given, known = {n.casefold(): f for n, f in header.items()}, profile.known_columns
        # A column that is now mapped elsewhere takes its value out of the field that it filled.
        fields = {*given.values(), *map(known.get, given), *newly_private(file, profile).values()}

        lacking = {field for name, field in known.items() if name not in given}
        renamed = {field for name, field in given.items() if name not in known}
        in_part = lacking.intersection(given.values(), GATHERED) - renamed
        return Overlay(
            frozenset(filter(None, fields)), frozenset(given), frozenset(filter(None, in_part))
        )

    def applied(self, stored: Record, row: Record) -> Record:
        values: dict[str, Any] = {
            name: getattr(row if name in self.fields else stored, name) for name in FIELDS
        }
        for name in self.in_part:
            values[name] = _gathered(name, getattr(stored, name), getattr(row, name))
        spellings = {name.casefold(): name for name in stored.columns}
        columns = {
            n: cell for n, cell in stored.columns.items() if n.casefold() not in self.columns
        }
        for name, cell in row.columns.items():
            spelling = spellings.get(name.casefold(), name)
            columns[name if spelling in row.columns else spelling] = cell
        return Record(**values, columns=columns, original=_original(stored, row))


def _gathered(field: str, stored: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """A sheet with an ISBN column replaces the ISBN and leaves the DOI."""
    if field == "identifiers":
        schemes = {item.partition(":")[0] for item in given}
        stored = tuple(i for i in stored if i in given or i.partition(":")[0] not in schemes)
    return tuple(dict.fromkeys(stored + given))


def _original(stored: Record, row: Record) -> str:
    """Rows of tables add up. A row does not replace MARC, or the name of a document's file."""
    before, after = round_trip.cells_of(stored), round_trip.cells_of(row)
    if before and after:
        return (
            row.original
            if before.keys() <= after.keys()
            else round_trip.as_original(before | after)
        )
    is_richer = (stored.is_marc and not row.is_marc) or (stored.is_document and not row.is_document)
    return stored.original if is_richer else row.original


def with_text_of(described: Record, document: Record) -> Record:
    """A document gives its text to a record that a row describes, and fills what is empty."""
    values = {name: getattr(described, name) or getattr(document, name) for name in FIELDS}
    columns = {**document.columns, **described.columns}
    values["text"] = document.text
    return Record(**values, columns=columns, original=document.original)
