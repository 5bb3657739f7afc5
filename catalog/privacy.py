"""The part of a record that the public may see."""

import json
from dataclasses import dataclass, replace
from typing import Any

from catalog.record import Record


@dataclass(frozen=True)
class PublicFields:
    """The one list of what may reach the index, labels, pages, API and downloads."""

    hidden: tuple[str, ...] = ()
    """Standard fields that the owner has taken off the list."""
    columns: tuple[str, ...] = ()
    """Other columns that the owner has put on it, in lower case."""

    @property
    def signature(self) -> str:
        """Stored beside what is made from the public fields, to tell when they have changed."""
        return json.dumps([self.hidden, self.columns])

    def view(self, record: Record) -> Record:
        """The record with everything private left out."""
        if not (self.hidden or record.columns or record.original):
            return record
        blanks: dict[str, Any] = {name: getattr(Record(), name) for name in self.hidden}
        shown = {
            name: cell for name, cell in record.columns.items() if name.lower() in self.columns
        }
        return replace(record, **blanks, columns=shown, original="")
