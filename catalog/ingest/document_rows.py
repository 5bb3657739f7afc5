"""Gathers all the documents of one import, with their paths, as the rows of a single file."""

from collections.abc import Mapping

from catalog.formats.detection import DOCUMENTS
from catalog.formats.walker import RecordStream
from catalog.ingest.file_info import FileInfo
from catalog.ingest.linkage.rows import Rows


class DocumentRows(Rows):
    def __init__(self, mapping: Mapping[str, str]) -> None:
        super().__init__()
        self.file = FileInfo(DOCUMENTS, DOCUMENTS, DOCUMENTS, mapping)
        self.paths: list[str] = []

    def read(self, reading: RecordStream, path: str) -> None:
        """Add a document. `file` is named after the file or folder that all came from, if any."""
        origin = reading.name.partition("/")[0]
        for row in self.file.rows(reading):
            self.file.name = origin if not self.paths or self.file.name == origin else DOCUMENTS
            self.put(row)
            self.paths.append(path)
