"""The `read` fixture: saves content to a file, and returns its records, rejects and notices."""

from dataclasses import dataclass

import pytest

from catalog.errors import UnreadableError
from catalog.formats.walker import UnreadableFile, Walker
from catalog.model.record import Record
from catalog.model.reports import Notice, Reject


@dataclass
class ReadResult:
    format: str
    records: list
    rejects: list
    notices: list

    @property
    def titles(self):
        return [record.title for record in self.records]

    @property
    def one(self):
        assert (len(self.records), self.rejects) == (1, [])
        return self.records[0]


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name, and reads the file as an import would."""

    def read(content, name="export", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        for found in Walker(**options).walk(path):
            if isinstance(found, UnreadableFile):
                raise UnreadableError(found.error)
            entries = list(found.entries)
        by_class = (
            [e for e in entries if isinstance(e, entry_class)]
            for entry_class in (Record, Reject, Notice)
        )
        return ReadResult(found.format.name, *by_class)

    return read
