"""What can be given to an import, and the count that is kept as it is read."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from catalog.errors import CatalogError, UnreadableError
from catalog.formats.crosswalk import Entry, plain
from catalog.formats.mapper import target_called
from catalog.formats.walking import Failure, Reading, Walker
from catalog.progress import Progress
from catalog.record import Record
from catalog.reports import Notice, Preview, Reject

Input = str | os.PathLike[str] | Iterable[Mapping[str, object]]

_LISTED = 1000
_PREVIEWED = 3


def walker_for(
    inputs: Sequence[Input],
    encoding: str | None,
    columns: Mapping[str, str],
    progress: Progress,
    instance: Path,
) -> Walker:
    """A mistyped path, encoding or field stops the import before anything is touched."""
    for path in (Path(given) for given in inputs if isinstance(given, str | os.PathLike)):
        try:
            mode = path.stat().st_mode
        except OSError as error:
            raise UnreadableError(f"Cannot import {path}: {error.strerror}.") from error
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise UnreadableError(f"Cannot import {path}: it is not a file or a folder.")
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise CatalogError(f"{encoding!r} is not a known encoding.") from error
    targets = {name: target_called(given) for name, given in columns.items()}
    return Walker(encoding, targets, progress, instance.resolve())


def readings(inputs: Sequence[Input], walker: Walker) -> Iterator[Reading | Failure]:
    """Every file in the inputs. A mapped column that none has is an error at the end."""
    met: dict[str, str | None] = {}
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            found = walker.walk(Path(given))
        else:
            found = iter([walker.read_dicts([given] if isinstance(given, Mapping) else given)])
        for reading in found:
            yield reading
            met |= reading.mapper.columns if isinstance(reading, Reading) else {}
    unmet = [name for name in walker.columns if plain(name) not in map(plain, met)]
    if met and unmet:
        names = ", ".join(map(repr, list(met)[:40]))
        raise CatalogError(f"Cannot map {unmet[0]!r}: there is no such column (found {names}).")


class Tally:
    """Notes the rejects, notices and unmapped columns as the records go by."""

    def __init__(self) -> None:
        self.count = self.rejected = 0
        self.rejects: list[Reject] = []
        self.notices: list[Notice] = []
        self.columns: dict[str, str] = {}

    def records(self, entries: Iterable[Entry], name: str) -> Iterator[Record]:
        """Raises `UnreadableError` at the end if the file gave nothing but rejects."""
        count = self.count
        first = None
        for entry in entries:
            if isinstance(entry, Record):
                self.count += 1
                self.columns.update(entry.columns)
                yield entry
            elif isinstance(entry, Reject):
                first = first or entry
                self.rejected += 1
                if len(self.rejects) < _LISTED:
                    self.rejects.append(entry)
            elif len(self.notices) < _LISTED:
                self.notices.append(entry)
        if first and self.count == count:
            cause = f"no record is usable; {first.place}: {first.cause}"
            raise UnreadableError(f"Cannot import {name}: {cause}.")


def preview(inputs: Sequence[Input], walker: Walker) -> list[Preview]:
    """Read everything, and store nothing."""
    return [
        Preview(found.name, error=found.error) if isinstance(found, Failure) else _preview(found)
        for found in readings(inputs, walker)
    ]


def _preview(reading: Reading) -> Preview:
    tally = Tally()
    try:
        records = tally.records(reading.entries, reading.name)
        first = tuple(record for record in records if tally.count <= _PREVIEWED)
    except UnreadableError as error:
        return Preview(reading.name, reading.format.name, error=str(error))
    return Preview(
        name=reading.name,
        format=reading.format.name,
        columns=reading.mapper.columns,
        count=tally.count,
        records=first,
        rejected=tally.rejected,
        rejects=tuple(tally.rejects),
        notices=tuple(tally.notices),
    )
