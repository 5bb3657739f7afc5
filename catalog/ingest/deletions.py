"""Finds the stored records that a file marks as deleted."""

from collections import Counter
from collections.abc import Iterator
from sqlite3 import Connection

from catalog.formats.crosswalk import OAI_IDENTIFIER
from catalog.ingest.file_info import FileInfo
from catalog.ingest.linkage.comparison import MatchLevel, compare
from catalog.model.record import Record
from catalog.store import records
from catalog.store.sources import SourceRow


def deleted(db: Connection, file: FileInfo, source: SourceRow) -> Iterator[int]:
    """The numbers of the source's records that the file deletes."""
    return (
        n
        for n, comparison in _targets(db, file, source)
        if comparison is not MatchLevel.CONTRADICTION
    )


def comparisons(db: Connection, file: FileInfo, source: SourceRow) -> Counter[MatchLevel]:
    """How the deletions compare with the source's records: evidence for source detection."""
    return Counter(comparison for _, comparison in _targets(db, file, source))


def _targets(db: Connection, file: FileInfo, source: SourceRow) -> Iterator[tuple[int, MatchLevel]]:
    if not file.deletions:
        return
    found = [
        (id, n)
        for id, record_source, n in records.with_source_ids(db, file.deletions)
        if record_source == source.number
    ]
    if OAI_IDENTIFIER.casefold() in source.profile.known_columns:
        # MARC in an OAI-PMH reply goes by its 001, but is deleted by its OAI identifier.
        harvested = records.by_column(db, source.number, OAI_IDENTIFIER)
        found += [(id, harvested[id]) for id in file.deletions.keys() & harvested.keys()]
    stored = records.fetch_imported(db, (number for _, number in found))
    is_known_format = file.family in source.profile.columns
    for (id, number), old in zip(found, stored, strict=True):
        yield number, _compare_deletion(old, file.deletions[id], is_known_format)


def _compare_deletion(old: Record, deletion: Record, is_known_format: bool) -> MatchLevel:
    """A bare number, in a format family new to the source, may be another source's id."""
    if deletion.title:
        return compare(old, deletion)
    return (
        MatchLevel.SAME
        if is_known_format or not deletion.source_id.isdecimal()
        else MatchLevel.NONE
    )
