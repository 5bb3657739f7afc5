"""Links imported documents to stored records by path, or by file name and text if they moved."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from sqlite3 import Connection

from catalog.ingest.linkage.blocking import shared_blocks
from catalog.ingest.linkage.keys import match_key_hashes
from catalog.ingest.linkage.links import Links, PossibleLink
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.linkage.thresholds import is_most
from catalog.model.record import Record
from catalog.store import document_paths, match_keys, records, sources


@dataclass(frozen=True, eq=False)
class _Document:
    number: int
    """A row's position, or a stored record's number."""
    name: str
    path: str | None
    relative_path: str
    """Its path from the folder or archive that was added."""
    text_hash: int

    @property
    def was_moved(self) -> bool:
        return not (self.path and os.path.lexists(self.path))

    @staticmethod
    def of(number: int, record: Record, path: str | None) -> "_Document":
        relative_path = record.original.split("/", 1)[-1] if record.is_document else ""
        return _Document(number, record.source_id, path, relative_path, hash(record.text))


def link_documents(
    db: Connection,
    rows: Rows,
    paths: Sequence[str],
    allowed_sources: Container[int],
    is_named: bool,
    sync: bool,
) -> tuple[Links, dict[int, list[int]]]:
    """Returns the links, and the rows for each source, with those for a new source under 0.

    `is_named` says that the owner chose the source.
    """
    hashes = (key for position in range(len(rows)) for key in match_key_hashes(rows[position]))
    candidates = chain(
        records.with_source_ids(db, set(rows.ids)),
        match_keys.with_titles(db, set(rows.title_keys)),
        match_keys.with_hashes(db, hashes),
    )
    sources_of = {number: source for _, source, number in candidates if source in allowed_sources}
    found = zip(sources_of, records.fetch_imported(db, sources_of), strict=True)
    old = [_Document.of(n, record, document_paths.of(db, n)) for n, record in found]
    new = [_Document.of(position, rows[position], path) for position, path in enumerate(paths)]
    links = Links()

    def unlinked() -> tuple[list[_Document], list[_Document]]:
        linked = set(links.records.values())
        new_left = [d for d in new if d.number not in links.records]
        return new_left, [d for d in old if d.number not in linked]

    def link(key: Callable[[_Document], Hashable], allows: Callable[[_Document], bool]) -> None:
        new_left, old_left = unlinked()
        for documents, stored in shared_blocks(new_left, filter(allows, old_left), key):
            pairs = zip(documents, stored, strict=False)
            links.records.update((row.number, record.number) for row, record in pairs)

    link(lambda d: d.path, lambda d: True)
    link(lambda d: (d.name, d.relative_path, d.text_hash), lambda d: True)
    link(lambda d: (d.name, d.text_hash), lambda d: True)
    # A folder that has moved is known by most of its documents. The rest go by relative path.
    sizes = Counter(sources_of[number] for number in links.records.values())
    covered = {s for s, size in sizes.items() if is_most(size, sources.size(db, s))}
    covered |= set(sources_of.values()) if sync and is_named else set()
    link(lambda d: d.relative_path, lambda d: sources_of[d.number] in covered)
    # A file that was renamed within the folder is known by its text.
    link(lambda d: d.text_hash, lambda d: sources_of[d.number] in covered and d.was_moved)
    if is_named:  # A row that was added first may describe the document.
        names = Counter(d.name for d in (*new, *old))
        link(lambda d: d.name, lambda d: not d.relative_path and names[d.name] == 2)
    for by, key in (("file name", attrgetter("relative_path")), ("text", attrgetter("text_hash"))):
        for documents, stored in shared_blocks(*unlinked(), key):
            links.possible |= {d.number: PossibleLink(stored[0].number, by) for d in documents}
    return links, _by_source(db, links, sources_of, len(rows))


def _by_source(
    db: Connection, links: Links, sources_of: Mapping[int, int], count: int
) -> dict[int, list[int]]:
    """Group the rows by source. New documents join one that the linked ones mostly repeat."""
    found = Counter(sources_of[number] for number in links.records.values())
    repeated = (
        s for s, size in found.most_common() if is_most(size, min(count, sources.size(db, s)))
    )
    default, groups = next(repeated, 0), defaultdict(list)
    for i in range(count):
        groups[sources_of[links.records[i]] if i in links.records else default].append(i)
    return groups
