"""Which stored record is a document? The one at its path, or the same file found elsewhere."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Mapping
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from sqlite3 import Connection

from catalog.formats.detecting import DOCUMENTS
from catalog.formats.walking import Reading
from catalog.ingest.inputs import File
from catalog.ingest.keys import stored_keys
from catalog.ingest.matches import Doubt, MatchResult
from catalog.ingest.pairing import blocks
from catalog.ingest.rows import Rows
from catalog.ingest.thresholds import is_most
from catalog.model.record import Record
from catalog.store import document_paths, match_keys, records, sources


class DocumentFiles(Rows):
    """All the documents of one import, as the rows of one file."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        super().__init__()
        self.file = File(DOCUMENTS, DOCUMENTS, DOCUMENTS, mapping)
        self.paths: list[str] = []

    def read(self, reading: Reading, path: str) -> None:
        """They are named after the file or folder that they all came from, if there is one."""
        origin = reading.name.partition("/")[0]
        for row in self.file.rows(reading):
            self.file.name = origin if not self.paths or self.file.name == origin else DOCUMENTS
            self.put(row)
            self.paths.append(path)


@dataclass(frozen=True, eq=False)
class _Document:
    number: int
    """A row's position, or a stored record's number."""
    name: str
    path: str | None
    way: str
    """Its path from the folder or archive that was added."""
    text: int

    @property
    def was_moved(self) -> bool:
        return not (self.path and os.path.lexists(self.path))

    @staticmethod
    def of(number: int, record: Record, path: str | None) -> "_Document":
        way = record.original.split("/", 1)[-1] if record.is_document else ""
        return _Document(number, record.source_id, path, way, hash(record.text))


def match(
    db: Connection, rows: DocumentFiles, among: Container[int], is_named: bool, sync: bool
) -> tuple[MatchResult, dict[int, list[int]]]:
    """`among` are the sources to look in, and `is_named` says that the owner chose one.

    Also returns the rows of each source, with those for a new one under 0.
    """
    marks = (m[0] for at in range(len(rows)) for m in stored_keys(rows[at], 0, 0)[0])
    alike = chain(
        records.with_keys(db, set(rows.ids)),
        match_keys.with_titles(db, set(rows.titles)),
        match_keys.with_marks(db, marks),
    )
    sources_of = {number: source for _, source, number in alike if source in among}
    found = zip(sources_of, records.fetch_imported(db, sources_of), strict=True)
    old = [_Document.of(n, record, document_paths.of(db, n)) for n, record in found]
    new = [_Document.of(at, rows[at], path) for at, path in enumerate(rows.paths)]
    matches = MatchResult()

    def left() -> tuple[list[_Document], list[_Document]]:
        claimed = set(matches.records.values())
        unmatched = [d for d in new if d.number not in matches.records]
        return unmatched, [d for d in old if d.number not in claimed]

    def pair(key: Callable[[_Document], Hashable], allows: Callable[[_Document], bool]) -> None:
        unmatched, unclaimed = left()
        for documents, stored in blocks(unmatched, filter(allows, unclaimed), key):
            pairs = zip(documents, stored, strict=False)
            matches.records.update((row.number, record.number) for row, record in pairs)

    pair(lambda d: d.path, lambda d: True)
    pair(lambda d: (d.name, d.way, d.text), lambda d: True)
    pair(lambda d: (d.name, d.text), lambda d: True)
    # A folder that has moved is known by most of its documents, and the others by their ways.
    sizes = Counter(sources_of[number] for number in matches.records.values())
    whole = {s for s, size in sizes.items() if is_most(size, sources.size(db, s))}
    whole |= set(sources_of.values()) if sync and is_named else set()
    pair(lambda d: d.way, lambda d: sources_of[d.number] in whole)
    pair(lambda d: d.text, lambda d: sources_of[d.number] in whole and d.was_moved)  # Renamed.
    if is_named:  # A row that was added first may describe the document.
        names = Counter(d.name for d in (*new, *old))
        pair(lambda d: d.name, lambda d: not d.way and names[d.name] == 2)
    for by, key in (("file name", attrgetter("way")), ("text", attrgetter("text"))):
        for documents, stored in blocks(*left(), key):
            matches.doubts |= {d.number: Doubt(stored[0].number, by) for d in documents}
    return matches, _by_source(db, matches, sources_of, len(rows))


def _by_source(
    db: Connection, matches: MatchResult, sources_of: Mapping[int, int], count: int
) -> dict[int, list[int]]:
    """New documents join a source that the others repeat."""
    found = Counter(sources_of[number] for number in matches.records.values())
    repeated = (
        s for s, size in found.most_common() if is_most(size, min(count, sources.size(db, s)))
    )
    usual, groups = next(repeated, 0), defaultdict(list)
    for at in range(count):
        groups[sources_of[matches.records[at]] if at in matches.records else usual].append(at)
    return groups
