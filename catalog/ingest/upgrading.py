"""Upgrades an older store where SQL cannot: recomputes match keys and infers source profiles."""

import logging
from contextlib import closing
from sqlite3 import Connection

from catalog.formats import round_trip
from catalog.formats.crosswalk import PRIVATE, TARGETS
from catalog.formats.mapper import Mapper
from catalog.ingest.linkage.keys import KEYS_VERSION, stored_keys
from catalog.model.record import FIELDS, Record
from catalog.store import match_keys, records, sources
from catalog.store.bulk import BulkInserter
from catalog.store.sources import SourceProfile, SourceRow

_log = logging.getLogger(__name__)


def upgrade_store(db: Connection) -> None:
    """Call this in a write transaction, before using the keys or a source's profile."""
    refresh_keys(db)
    for source in sources.without_profile(db):
        _infer_profile(db, source)


def refresh_keys(db: Connection) -> None:
    """Recompute all match keys and title keys, if another version of the code made them.

    Listing all duplicates needs no refresh, since that compares stored keys only with each other.
    """
    if match_keys.version(db) == KEYS_VERSION:
        return
    match_keys.clear(db)
    keys: list[match_keys.MatchKey] = []
    titles: list[match_keys.TitleKey] = []
    count = 0
    with closing(BulkInserter(db)) as bulk:
        for source in sources.listed(db):
            numbers = records.of_source(db, source.number)
            count += len(numbers)
            for number, record in zip(numbers, records.fetch_imported(db, numbers), strict=True):
                record_keys, record_titles = stored_keys(record, number, source.number)
                keys += record_keys
                titles += record_titles
                if len(titles) >= match_keys.BULK_RECORDS:
                    match_keys.put_many(bulk, keys, titles)
                    keys, titles = [], []
        match_keys.put_many(bulk, keys, titles)
    match_keys.set_version(db, KEYS_VERSION)
    if count:
        _log.info("Recomputed the match keys of %d records for version %s", count, KEYS_VERSION)


def _infer_profile(db: Connection, source: SourceRow) -> None:
    """Work out the columns, and the private ones, of a source that was stored in format 1."""
    numbers, mapper = records.of_source(db, source.number), Mapper()
    columns: dict[str, str | None] = {}
    private: set[str] = set()
    for record in records.fetch_imported(db, numbers):
        if (cells := round_trip.original_cells(record)) and not round_trip.is_catalog_export(cells):
            mapper.column_mapping(tuple(cells))
        private.update(name for name in record.columns if _was_mapped_private(record, name, mapper))
        columns |= dict.fromkeys(record.columns)
        columns |= {name: name for name in FIELDS if getattr(record, name)}
    mapped = mapper.columns | dict.fromkeys(private)
    filled = set(mapped.values())
    mapped = {n: f for n, f in columns.items() if f is None or f not in filled} | mapped
    displaced = {name: field for name in private if (field := mapper.columns[name])}
    profile = SourceProfile(
        dict.fromkeys(sorted(private), PRIVATE), {source.family: mapped}, displaced
    )
    sources.set_profile(db, source.number, profile)


def _was_mapped_private(record: Record, column: str, mapper: Mapper) -> bool:
    """Whether the column would have filled an empty field, had it not been mapped to private."""
    field = mapper.columns.get(column)
    if field is None or getattr(record, field):
        return False
    return bool(TARGETS[field][1](record.columns[column]))
