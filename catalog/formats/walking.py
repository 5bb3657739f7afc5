"""Finds the files in whatever was given: a file, a folder or a zip archive."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipInfo

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.detecting import JSON, Format, detect, is_archive
from catalog.formats.files import (
    MAX_RECORD_CHARACTERS,
    DecompressionLimit,
    InputFile,
    explained,
    too_long,
)
from catalog.formats.mapper import Mapper
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Notice
from catalog.support.progress import Progress, silent

MAX_NESTING = 3

_ENTRIES_PER_REPORT = 500
_CLUTTER = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Reading:
    """One file, which stays open until the next is asked for."""

    name: str
    format: Format
    entries: Iterator[Entry]
    """Raises `UnreadableError` if the file as a whole turns out to be no good."""
    mapper: Mapper
    again: Callable[[Mapping[str, str]], Generator["Reading | Failure"]]
    """Reads the same file from its start, with other `Walker.columns`."""


@dataclass(frozen=True)
class Failure:
    """A file that could not be opened, or is in no known format."""

    name: str
    error: str


@dataclass(frozen=True)
class Walker:
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The owner's choice of field for some columns."""
    progress: Progress = silent
    avoid: Path | None = None
    """The catalog's own folder, in case it lies inside one that is imported."""

    def walk(self, path: Path) -> Iterator[Reading | Failure]:
        """Files within a folder or archive are named by their way from it."""
        name = cleaning.unicode(path.resolve().name if path.is_dir() else path.name)
        return self._folder(path, name, path.resolve()) if path.is_dir() else self._file(path, name)

    def read_dicts(self, dicts: Iterable[Mapping[str, object]]) -> Reading:
        """Read a Python caller's dicts as if they were the lines of a JSON Lines file."""
        from catalog.formats.readers.objects import read_objects

        mapper = Mapper(self.columns)
        items = ((f"item {number}", item) for number, item in enumerate(dicts, 1))

        def again(columns: Mapping[str, str]) -> Generator[Reading]:
            yield replace(self, columns=columns).read_dicts(dicts)

        return Reading("records", JSON, _checked(read_objects(items, mapper)), mapper, again)

    def _folder(self, folder: Path, name: str, top: Path) -> Iterator[Reading | Failure]:
        try:
            paths = sorted(path for path in folder.iterdir() if not path.name.startswith(_CLUTTER))
        except OSError as error:
            yield _failure(name, str(error.strerror))
            return
        for path in paths:
            inner, target = f"{name}/{cleaning.unicode(path.name)}", Path(os.path.realpath(path))
            if not target.is_relative_to(top):
                yield _failure(inner, "it is a link that leads out of the folder")
            elif not os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises where this is False.)
                yield from self._file(path, inner)
            elif not path.is_symlink() and target != self.avoid:
                yield from self._folder(path, inner, top)

    def _file(self, path: Path, name: str) -> Iterator[Reading | Failure]:
        try:
            with explained(name):
                if not path.is_file():
                    raise UnreadableError("it is not an ordinary file")
                size = path.stat().st_size
        except UnreadableError as error:
            yield Failure(name, str(error))
            return
        yield from self._opened(name, lambda: path.open("rb"), DecompressionLimit(size), size)

    def _opened(
        self,
        name: str,
        open_raw: Callable[[], IO[bytes]],
        allowance: DecompressionLimit,
        size: int | None,
        depth: int = 0,
    ) -> Generator[Reading | Failure]:
        """`size` is that of a file on disk, by which progress is measured."""
        untouched = copy(allowance)

        def again(columns: Mapping[str, str]) -> Generator[Reading | Failure]:
            return replace(self, columns=columns)._opened(
                name, open_raw, copy(untouched), size, depth
            )

        with ExitStack() as held:
            try:
                with explained(name):
                    raw, mapper = held.enter_context(open_raw()), Mapper(self.columns)
                    file = held.enter_context(
                        InputFile(name, raw, allowance, self.encoding, mapper)
                    )
                    format = None if is_archive(file) else detect(file)
                    if not format and depth == MAX_NESTING:
                        raise UnreadableError(f"archives are nested more than {MAX_NESTING} deep")
            except UnreadableError as error:
                yield Failure(name, str(error))
                return
            if format:
                entries = self._entries(file, format, lambda: raw.tell() / size if size else None)
                yield Reading(name, format, entries, mapper, again)
                return
            for member in sorted(file.archive.infolist(), key=lambda member: member.filename):
                parts = [part for part in PurePosixPath(member.filename).parts if part.strip("./")]
                if not (member.is_dir() or any(part.startswith(_CLUTTER) for part in parts)):
                    inner, opener = "/".join([name, *parts]), partial(_unzipped, file, member)
                    yield from self._opened(inner, opener, allowance, None, depth + 1)

    def _entries(
        self, file: InputFile, format: Format, share_read: Callable[[], float | None]
    ) -> Iterator[Entry]:
        with explained(file.name):
            if format.is_text and file.is_encoding_in_doubt:
                guess = f"it is not UTF-8, and was read as {file.encoding}"
                yield Notice("encoding", f"{guess}; if letters look wrong, give --encoding")
            has_records = False
            for count, entry in enumerate(_checked(format.read(file))):
                if count % _ENTRIES_PER_REPORT == 0:
                    self.progress(f"Reading {file.name.partition('/')[0]}", share_read())
                has_records = has_records or not isinstance(entry, Notice)
                yield entry
            if not has_records:
                raise UnreadableError("it holds no records")


def _checked(entries: Iterable[Entry]) -> Iterator[Entry]:
    """What holds for the records of every format."""
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, Record):
            if len(entry.original) > MAX_RECORD_CHARACTERS:
                entry = too_long(f"record {number}")
            elif "\ufffd" in entry.original or "\ufffd" in entry.text:
                place = repr(entry.display_title[:60])
                yield Notice(place, "it holds \ufffd, the mark for bytes that were not text")
        yield entry


def _unzipped(file: InputFile, member: ZipInfo) -> IO[bytes]:
    try:
        return file.archive.open(member)
    except (RuntimeError, ValueError) as error:
        raise UnreadableError("it is damaged, needs a password, or is packed oddly") from error


def _failure(name: str, cause: str) -> Failure:
    return Failure(name, f"Cannot import {name}: {cause}.")
