"""Stores the sources, each with a profile: its column mapping and the columns it has had."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from sqlite3 import Connection

UNDONE = 0
"""The source that holds the records of undone imports. It is never listed."""

ColumnFields = Mapping[str, str | None]
"""Columns or tags, each with the field that it fills, or None if it fills none."""


@dataclass(frozen=True)
class SourceProfile:
    """What a source remembers from one import to the next."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    """The owner's `--map`: a target, or "private", by column."""
    columns: Mapping[str, ColumnFields] = field(default_factory=dict)
    """By format family, every column that the source's files have had."""
    displaced: Mapping[str, str] = field(default_factory=dict)
    """For each column that was ever mapped to private, the field that it would fill otherwise."""
    has_unique_ids: bool = True
    """False once a file has given many of its ids to several records, as box numbers are."""
    rejected: int = 0
    """How many records and files the last import could not read."""

    @property
    def known_columns(self) -> dict[str, str | None]:
        """The columns of all format families, with case-folded names."""
        return {
            name.casefold(): field
            for columns in self.columns.values()
            for name, field in columns.items()
        }


@dataclass(frozen=True)
class SourceRow:
    number: int
    name: str
    family: str
    """The format family of its first file."""
    profile: SourceProfile


def listed(db: Connection) -> list[SourceRow]:
    query = "SELECT number, name, family, profile FROM sources WHERE number ORDER BY number"
    return [
        SourceRow(number, name, family, SourceProfile(**json.loads(profile or "{}")))
        for number, name, family, profile in db.execute(query)
    ]


def by_name(db: Connection, name: str) -> SourceRow | None:
    """The source with this name, ignoring case unless two sources differ only in that."""
    found = [source for source in listed(db) if source.name.casefold() == name.casefold()]
    return max(found, key=lambda source: source.name == name, default=None)


def by_number(db: Connection, number: int) -> SourceRow:
    return next(source for source in listed(db) if source.number == number)


def without_profile(db: Connection) -> list[SourceRow]:
    """The sources that were stored in format 1, and have not been given a profile since."""
    numbers = {n for (n,) in db.execute("SELECT number FROM sources WHERE profile IS NULL")}
    return [source for source in listed(db) if source.number in numbers]


def column_names(db: Connection) -> set[str] | None:
    """The column names of all sources. None if there is no source, or one without a profile."""
    if without_profile(db) or not (found := listed(db)):
        return None
    return {name for source in found for name in source.profile.known_columns}


def add(db: Connection, name: str, family: str) -> SourceRow:
    query = "INSERT INTO sources (name, family, profile) VALUES (?, ?, '{}') RETURNING number"
    return SourceRow(db.execute(query, (name, family)).fetchone()[0], name, family, SourceProfile())


def set_profile(db: Connection, source: int, profile: SourceProfile) -> None:
    query = "UPDATE sources SET profile = ? WHERE number = ?"
    db.execute(query, (json.dumps(asdict(profile)), source))


def size(db: Connection, source: int) -> int:
    """The number of the source's records, withdrawn ones included."""
    return int(db.execute("SELECT count(*) FROM records WHERE source = ?", (source,)).fetchone()[0])


def drop_empty(db: Connection) -> None:
    for source in listed(db):
        if not db.execute("SELECT 1 FROM records WHERE source = ?", (source.number,)).fetchone():
            db.execute("DELETE FROM sources WHERE number = ?", (source.number,))


def has_mappings(db: Connection) -> bool:
    return any(former_mappings(db).values()) or any(source.profile.mapping for source in listed(db))


def put_former_mapping(db: Connection, name: str, mapping: Mapping[str, str]) -> None:
    values = name.casefold(), json.dumps(mapping)
    db.execute("INSERT OR REPLACE INTO former_mappings VALUES (?, ?)", values)


def former_mappings(db: Connection) -> dict[str, dict[str, str]]:
    """The private columns of sources that an undo or a restore removed, by case-folded name."""
    rows = db.execute("SELECT name, mapping FROM former_mappings")
    return {name: json.loads(mapping) for name, mapping in rows}
