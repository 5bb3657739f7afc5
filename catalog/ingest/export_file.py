"""One file of records, which can be streamed, held for matching, or read with another mapping."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from sqlite3 import Connection

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import plain
from catalog.formats.walking import Failure, Reading
from catalog.ingest.inputs import File
from catalog.ingest.mappings import private_names
from catalog.ingest.private_columns import made_private
from catalog.ingest.rows import Rows
from catalog.ingest.stamps import Returned
from catalog.model.privacy import PublicFields
from catalog.model.record import FIELDS, Record


class ExportFile(ExitStack):
    """Use either `stream` or `rows`. Both leave out what `returned` takes as corrections."""

    def __init__(
        self, db: Connection, public: PublicFields, reading: Reading, mapping: Mapping[str, str]
    ) -> None:
        super().__init__()
        self._reading = reading
        self.file, self.returned = File.of(reading, mapping), Returned(db, public)

    def stream(self) -> Iterator[Record]:
        """Another catalog's export needs no mapping, but its fields can be made private."""
        private = private_names(self.file.mapping)
        fields = {name: name for name in FIELDS if plain(name) in private}
        rows = self.returned.others(self.file.rows(self._reading))
        return (made_private(row, fields) if row.stamp else row for row in rows) if fields else rows

    @cached_property
    def rows(self) -> Rows:
        rows = self.enter_context(Rows())
        for row in self.stream():
            rows.put(row)
        return rows

    def again(self, mapping: Mapping[str, str]) -> "ExportFile":
        """It stays open as long as this one."""
        found = next(self.enter_context(closing(self._reading.again(mapping))))
        if isinstance(found, Failure):
            raise UnreadableError(found.error)
        return self.enter_context(
            ExportFile(self.returned.db, self.returned.public, found, mapping)
        )
