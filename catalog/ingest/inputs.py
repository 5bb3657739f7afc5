"""Validates the paths and iterables given to an import, and walks them to yield each file."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from catalog.errors import CatalogError, UnreadableError
from catalog.formats.mapper import resolve_target
from catalog.formats.walker import RecordStream, UnreadableFile, Walker
from catalog.model import cleaning
from catalog.support.filesystem import cause
from catalog.support.progress import Progress

Input = str | os.PathLike[str] | Iterable[Mapping[str, object]]


def walker_for(
    inputs: Sequence[Input],
    encoding: str | None,
    columns: Mapping[str, str],
    progress: Progress,
    instance: Path,
) -> Walker:
    """Check the paths, the encoding and the mapped fields before anything is written."""
    for path in (Path(given) for given in inputs if isinstance(given, str | os.PathLike)):
        try:
            mode = path.stat().st_mode
        except OSError as error:
            raise UnreadableError(f"Cannot import {path}: {cause(error)}.") from error
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise UnreadableError(f"Cannot import {path}: it is not a file or a folder.")
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise CatalogError(f"{encoding!r} is not a known encoding.") from error
    targets = {name: resolve_target(given) for name, given in columns.items()}
    return Walker(encoding, targets, progress, instance.resolve())


class _IterableError(Exception):
    """Wraps an error from the caller's iterable, so that no handler of ours rewords it."""


@contextmanager
def reraising_iterable_errors() -> Iterator[None]:
    """Re-raise, unchanged, any error that the caller's iterable raises within the block."""
    try:
        yield
    except _IterableError as wrapper:
        error = wrapper.args[0]
    else:
        return
    raise error


@dataclass(frozen=True)
class _Dicts:
    given: Iterable[Mapping[str, object]]

    def __iter__(self) -> Iterator[Mapping[str, object]]:
        try:
            yield from self.given
        except Exception as error:
            raise _IterableError(error) from error


def record_streams(
    inputs: Sequence[Input], walker: Walker, may_read_again: bool
) -> Iterator[tuple[RecordStream | UnreadableFile, Path | None]]:
    """Every file in the inputs, with its path as it was given. Dicts have none."""
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            for found in walker.walk(Path(given)):
                yield found, Path(given, *found.name.split("/")[1:])
        else:
            dicts = _Dicts([given] if isinstance(given, Mapping) else given)
            yield walker.read_dicts(list(dicts) if may_read_again else dicts), None


def real_path(path: Path | None) -> str:
    """The absolute path without symbolic links, or "" for none."""
    return cleaning.without_surrogates(os.path.realpath(path)) if path else ""
