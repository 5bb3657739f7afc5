"""An import file's rows, streamed, buffered or remapped, with edited exports set aside."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from sqlite3 import Connection

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import column_key
from catalog.formats.walker import RecordStream, UnreadableFile
from catalog.ingest.column_mappings import private_names
from catalog.ingest.edited_exports import EditedExport
from catalog.ingest.file_info import FileInfo
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.private_columns import made_private
from catalog.model.privacy import PublicFields
from catalog.model.record import FIELDS, Record


class RecordFile(ExitStack):
    """Use either `stream` or `rows`. Both omit the rows that `edited_export` takes."""

    def __init__(
        self,
        db: Connection,
        public: PublicFields,
        reading: RecordStream,
        mapping: Mapping[str, str],
    ) -> None:
        super().__init__()
        self._reading = reading
        self.info, self.edited_export = FileInfo.of(reading, mapping), EditedExport(db, public)

    def stream(self) -> Iterator[Record]:
        """Another catalog's export needs no mapping, but its fields can be made private."""
        private = private_names(self.info.mapping)
        fields = {name: name for name in FIELDS if column_key(name) in private}
        rows = self.edited_export.other_rows(self.info.rows(self._reading))
        return (made_private(row, fields) if row.stamp else row for row in rows) if fields else rows

    @cached_property
    def rows(self) -> Rows:
        rows = self.enter_context(Rows())
        for row in self.stream():
            rows.put(row)
        return rows

    def remapped(self, mapping: Mapping[str, str]) -> "RecordFile":
        """The same file, read again with another mapping. It is closed with this one."""
        reading = next(self.enter_context(closing(self._reading.reread(mapping))))
        if isinstance(reading, UnreadableFile):
            raise UnreadableError(reading.error)
        return self.enter_context(
            RecordFile(self.edited_export.db, self.edited_export.public, reading, mapping)
        )
