"""Works out what a source of store format 1 did not remember: its columns and its title keys."""

from sqlite3 import Connection

from catalog.formats import round_trip
from catalog.formats.crosswalk import PRIVATE, TARGETS
from catalog.formats.mapper import Mapper
from catalog.ingest.keys import title_key
from catalog.model.record import FIELDS, Record
from catalog.store import match_keys, records, sources
from catalog.store.sources import SourceProfile, SourceRow


def complete_sources(db: Connection) -> None:
    for source in sources.without_profile(db):
        _complete(db, source)


def _complete(db: Connection, source: SourceRow) -> None:
    numbers, mapper = records.of_source(db, source.number), Mapper()
    columns: dict[str, str | None] = {}
    private: set[str] = set()
    titles = []
    for number, record in zip(numbers, records.fetch_imported(db, numbers), strict=True):
        titles.append((title_key(record), source.number, number))
        if (cells := round_trip.cells_of(record)) and not round_trip.is_ours(cells):
            mapper.layout(tuple(cells))
        private.update(name for name in record.columns if _was_kept_out(record, name, mapper))
        columns |= dict.fromkeys(record.columns)
        columns |= {name: name for name in FIELDS if getattr(record, name)}
    match_keys.put(db, (), sorted(titles))
    header = mapper.columns | dict.fromkeys(private)
    filled = set(header.values())
    header = {n: f for n, f in columns.items() if f is None or f not in filled} | header
    displaced = {name: field for name in private if (field := mapper.columns[name])}
    profile = SourceProfile(
        dict.fromkeys(sorted(private), PRIVATE), {source.family: header}, displaced
    )
    sources.set_profile(db, source.number, profile)


def _was_kept_out(record: Record, column: str, mapper: Mapper) -> bool:
    """Whether the column would have filled an empty field, had it not been mapped to private."""
    field = mapper.columns.get(column)
    if field is None or getattr(record, field):
        return False
    return bool(TARGETS[field][1](record.columns[column]))
