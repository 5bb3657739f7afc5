"""Restores an earlier version of one record, by storing its differences as corrections."""

from sqlite3 import Connection

from catalog.errors import CatalogError, NotFoundError
from catalog.ingest.corrections import differences
from catalog.ingest.private_columns import displaced_fields, made_private
from catalog.store import corrections, records, sources, versions


def restore_version(db: Connection, number: int, version: int) -> None:
    """As corrections, the version survives the next import.

    A column that has been made private since then stays private.
    """
    history = versions.history(db, number)
    if not 1 <= version <= len(history):
        raise NotFoundError(f"The record has no version {version}. It has 1 to {len(history)}.")
    source = sources.by_number(db, records.source_of(db, number))
    wanted = made_private(history[version - 1].record, displaced_fields(source.profile))
    if not differences(history[-1].record, wanted):
        raise CatalogError(
            f"The record is already as it was in version {version}, private columns aside."
        )
    (imported,) = records.fetch_imported(db, [number])
    corrections.put(db, number, differences(imported, wanted))
