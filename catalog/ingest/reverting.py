"""Takes a record back to an earlier version."""

from sqlite3 import Connection

from catalog.errors import CatalogError, NotFoundError
from catalog.ingest.corrections import differences
from catalog.ingest.private_columns import kept_out, made_private
from catalog.store import corrections, records, sources, versions


def restore_version(db: Connection, number: int, version: int) -> None:
    """It becomes the record's corrections, so that the next import does not undo it.

    A column that has been made private since then stays so.
    """
    history = versions.history(db, number)
    if not 1 <= version <= len(history):
        raise NotFoundError(f"The record has no version {version}. It has 1 to {len(history)}.")
    source = sources.numbered(db, records.source_of(db, number))
    wanted = made_private(history[version - 1].record, kept_out(source.profile))
    if not differences(history[-1].record, wanted):
        raise CatalogError(
            f"The record is already as it was in version {version}, private columns aside."
        )
    (imported,) = records.fetch_imported(db, [number])
    corrections.put(db, number, differences(imported, wanted))
