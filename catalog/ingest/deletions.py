"""Finds the records that a file says are deleted."""

from collections import Counter
from collections.abc import Iterator
from sqlite3 import Connection

from catalog.formats.crosswalk import OAI_IDENTIFIER
from catalog.ingest.comparing import Comparison, agreement
from catalog.ingest.inputs import File
from catalog.model.record import Record
from catalog.store import records
from catalog.store.sources import SourceRow


def deleted(db: Connection, file: File, source: SourceRow) -> Iterator[int]:
    """The numbers of the source's records that the file deletes."""
    return (n for n, found in _named(db, file, source) if found is not Comparison.CONTRADICTION)


def agreements(db: Connection, file: File, source: SourceRow) -> Counter[Comparison]:
    """What the deletions say of whether the file is of this source."""
    return Counter(found for _, found in _named(db, file, source))


def _named(db: Connection, file: File, source: SourceRow) -> Iterator[tuple[int, Comparison]]:
    if not file.deletions:
        return
    found = [
        (id, n) for id, own, n in records.with_keys(db, file.deletions) if own == source.number
    ]
    if OAI_IDENTIFIER.casefold() in source.profile.known_columns:
        # MARC in an OAI-PMH reply goes by its 001, but is deleted by its OAI identifier.
        harvested = records.by_column(db, source.number, OAI_IDENTIFIER)
        found += [(id, harvested[id]) for id in file.deletions.keys() & harvested.keys()]
    stored = records.fetch_imported(db, (number for _, number in found))
    is_alike = file.family in source.profile.columns
    for (id, number), old in zip(found, stored, strict=True):
        yield number, _agreement(old, file.deletions[id], is_alike)


def _agreement(old: Record, deletion: Record, is_alike: bool) -> Comparison:
    """A bare number, in a format that the source has never come in, may be anyone's id."""
    if deletion.title:
        return agreement(old, deletion)
    return Comparison.SAME if is_alike or not deletion.source_id.isdecimal() else Comparison.NONE
