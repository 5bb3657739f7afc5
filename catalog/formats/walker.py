"""`Walker` finds the files in a path, folder or zip archive, and streams the records of each."""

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
from catalog.formats.detection import JSON, ImportFormat, detect, is_archive
from catalog.formats.input_file import (
    MAX_RECORD_CHARACTERS,
    DecompressionLimit,
    InputFile,
    naming_errors,
    too_long,
)
from catalog.formats.mapper import Mapper
from catalog.model import cleaning
from catalog.model.record import Record
from catalog.model.reports import Notice
from catalog.support import filesystem
from catalog.support.progress import Progress, silent

MAX_NESTING = 3

_ENTRIES_PER_REPORT = 500
_IGNORED_PREFIXES = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class RecordStream:
    """The entries of one file, which stays open until the walker moves to the next."""

    name: str
    format: ImportFormat
    entries: Iterator[Entry]
    """Raises `UnreadableError` if the whole file turns out to be unreadable."""
    mapper: Mapper
    reread: Callable[[Mapping[str, str]], Generator["RecordStream | UnreadableFile"]]
    """Reads the file again from its start, with another `Walker.columns`."""


@dataclass(frozen=True)
class UnreadableFile:
    """A file that could not be opened, or is in no known format."""

    name: str
    error: str


@dataclass(frozen=True)
class Walker:
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The owner's `--map`: a target for each of some column names."""
    progress: Progress = silent
    excluded: Path | None = None
    """A folder to skip: the instance folder, which may lie inside an imported one."""

    def walk(self, path: Path) -> Iterator[RecordStream | UnreadableFile]:
        """Open each file in turn. One in a folder or archive is named by its path from there."""
        name = cleaning.without_surrogates(path.resolve().name if path.is_dir() else path.name)
        return (
            self._walk_folder(path, name, path.resolve())
            if path.is_dir()
            else self._walk_file(path, name)
        )

    def read_dicts(self, dicts: Iterable[Mapping[str, object]]) -> RecordStream:
        """Read a Python caller's dicts as if they were the lines of a JSON Lines file."""
        from catalog.formats.readers.json_records import read_objects

        mapper = Mapper(self.columns)
        items = ((f"item {number}", item) for number, item in enumerate(dicts, 1))

        def reread(columns: Mapping[str, str]) -> Generator[RecordStream]:
            yield replace(self, columns=columns).read_dicts(dicts)

        return RecordStream("records", JSON, _checked(read_objects(items, mapper)), mapper, reread)

    def _walk_folder(
        self, folder: Path, name: str, root: Path
    ) -> Iterator[RecordStream | UnreadableFile]:
        try:
            paths = sorted(
                path for path in folder.iterdir() if not path.name.startswith(_IGNORED_PREFIXES)
            )
        except OSError as error:
            yield _failure(name, filesystem.cause(error))
            return
        for path in paths:
            inner, target = (
                f"{name}/{cleaning.without_surrogates(path.name)}",
                Path(os.path.realpath(path)),
            )
            if not target.is_relative_to(root):
                yield _failure(inner, "it is a link that leads out of the folder")
            elif not os.path.isdir(target):  # noqa: PTH112 (Path.is_dir raises where this is False.)
                yield from self._walk_file(path, inner)
            elif not path.is_symlink() and target != self.excluded:
                yield from self._walk_folder(path, inner, root)

    def _walk_file(self, path: Path, name: str) -> Iterator[RecordStream | UnreadableFile]:
        try:
            with naming_errors(name):
                if not path.is_file():
                    raise UnreadableError("it is not an ordinary file")
                size = path.stat().st_size
        except UnreadableError as error:
            yield UnreadableFile(name, str(error))
            return
        yield from self._walk_stream(name, lambda: path.open("rb"), DecompressionLimit(size), size)

    def _walk_stream(
        self,
        name: str,
        open_raw: Callable[[], IO[bytes]],
        size_limit: DecompressionLimit,
        size: int | None,
        depth: int = 0,
    ) -> Generator[RecordStream | UnreadableFile]:
        """Read a file, or each member of an archive. `size`, on disk, is for reporting progress."""
        initial_limit = copy(size_limit)

        def reread(columns: Mapping[str, str]) -> Generator[RecordStream | UnreadableFile]:
            return replace(self, columns=columns)._walk_stream(
                name, open_raw, copy(initial_limit), size, depth
            )

        with ExitStack() as stack:
            try:
                with naming_errors(name):
                    raw, mapper = stack.enter_context(open_raw()), Mapper(self.columns)
                    file = stack.enter_context(
                        InputFile(name, raw, size_limit, self.encoding, mapper)
                    )
                    format = None if is_archive(file) else detect(file)
                    if not format and depth == MAX_NESTING:
                        raise UnreadableError(f"archives are nested more than {MAX_NESTING} deep")
            except UnreadableError as error:
                yield UnreadableFile(name, str(error))
                return
            if format:
                entries = self._entries(file, format, lambda: raw.tell() / size if size else None)
                yield RecordStream(name, format, entries, mapper, reread)
                return
            for member in sorted(file.archive.infolist(), key=lambda member: member.filename):
                parts = [part for part in PurePosixPath(member.filename).parts if part.strip("./")]
                if not (
                    member.is_dir() or any(part.startswith(_IGNORED_PREFIXES) for part in parts)
                ):
                    inner, opener = "/".join([name, *parts]), partial(_open_member, file, member)
                    yield from self._walk_stream(inner, opener, size_limit, None, depth + 1)

    def _entries(
        self, file: InputFile, format: ImportFormat, fraction_read: Callable[[], float | None]
    ) -> Iterator[Entry]:
        with naming_errors(file.name):
            if format.is_text and file.is_encoding_guessed:
                guess = f"it is not UTF-8, and was read as {file.encoding}"
                yield Notice("encoding", f"{guess}; if letters look wrong, give --encoding")
            has_records = False
            for count, entry in enumerate(_checked(format.read(file))):
                if count % _ENTRIES_PER_REPORT == 0:
                    self.progress(f"Reading {file.name.partition('/')[0]}", fraction_read())
                has_records = has_records or not isinstance(entry, Notice)
                yield entry
            if not has_records:
                raise UnreadableError("it holds no records")


def _checked(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Reject records that are too long, and report those with undecodable bytes."""
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, Record):
            if len(entry.original) > MAX_RECORD_CHARACTERS:
                entry = too_long(f"record {number}")
            elif "\ufffd" in entry.original or "\ufffd" in entry.text:
                place = repr(entry.display_title[:60])
                yield Notice(place, "it holds \ufffd, the mark for bytes that were not text")
        yield entry


def _open_member(file: InputFile, member: ZipInfo) -> IO[bytes]:
    try:
        return file.archive.open(member)
    except (RuntimeError, ValueError) as error:
        raise UnreadableError("it is damaged, needs a password, or is packed oddly") from error


def _failure(name: str, cause: str) -> UnreadableFile:
    return UnreadableFile(name, f"Cannot import {name}: {cause}.")
