"""`InputFile`: decompresses one import file, detects its encoding, and enforces size limits."""

import io
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import chardet
from xopen import xopen

from catalog.errors import UnreadableError
from catalog.formats.mapper import Mapper
from catalog.model.reports import Reject
from catalog.support import filesystem

MAX_RECORD_CHARACTERS = 20_000_000
MAX_WHOLE_CHARACTERS = 500_000_000
"""For BibTeX and for JSON that is not a record a line, which are read in one piece."""
FREE_EXPANSION = 250_000_000
MAX_EXPANSION = 100
"""A file may unpack to this many times its size, and `FREE_EXPANSION` bytes more."""

_SAMPLE_BYTES = 4_000_000
_BLOCK_BYTES = 200_000
_COPY_IN_MEMORY = 20_000_000
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# Rare encodings that a short file in a common one is often mistaken for.
_NEVER_GUESSED = ["utf-7", "iso8859-15", "hp-roman8", "hz-gb-2312"]


class DecompressionLimit:
    """How many more bytes may be unpacked from a file on disk, archives within it included."""

    def __init__(self, size: int) -> None:
        self.limit = self.left = FREE_EXPANSION + MAX_EXPANSION * size

    def require(self, size: int) -> None:
        if size > self.left:
            raise UnreadableError(f"it unpacks to more than its limit of {self.limit:,} bytes")

    def spend(self, size: int) -> None:
        self.require(size)
        self.left -= size


class _LimitedStream(io.RawIOBase):
    """Counts bytes against a limit. It has no name, so `xopen` detects compression by content."""

    def __init__(self, source: IO[bytes], size_limit: DecompressionLimit) -> None:
        self.source, self.size_limit = source, size_limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.source.read(len(buffer))
        except Exception as error:  # Each decompressor has errors of its own.
            raise UnreadableError(_cause(error)) from error
        self.size_limit.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


class InputFile(ExitStack):
    """An open import file. Its content can be consumed once: as lines, blocks, text or a zip.

    `head` (the first bytes) and `head_text` (the first characters) peek without consuming.
    """

    def __init__(
        self,
        name: str,
        raw: IO[bytes],
        size_limit: DecompressionLimit,
        encoding: str | None,
        mapper: Mapper,
    ) -> None:
        super().__init__()
        self.name, self.size_limit, self.mapper = name, size_limit, mapper
        self.given_encoding = encoding
        path = PurePosixPath(name.replace("\\", "/"))  # As some zip programs on Windows write it.
        self.path = path.with_suffix("") if path.suffix.lower() in _COMPRESSED_SUFFIXES else path
        compressed = io.BufferedReader(_LimitedStream(raw, size_limit), _BLOCK_BYTES)
        decompressed = self.enter_context(xopen(compressed, "rb", threads=0))
        self.stream = io.BufferedReader(_LimitedStream(decompressed, size_limit), _SAMPLE_BYTES)
        self.head = self.stream.peek()

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        if is_mostly_utf8(self.head):  # chardet rules UTF-8 out for a single invalid byte.
            return "utf-8-sig"
        found = chardet.detect(self.head, max_bytes=_SAMPLE_BYTES, exclude_encodings=_NEVER_GUESSED)
        if found["encoding"] is None:
            raise UnreadableError("it is not text, nor in a format that can be imported")
        return found["encoding"].replace("ascii", "utf-8")

    @property
    def is_encoding_guessed(self) -> bool:
        is_all_ascii = len(self.head) < _SAMPLE_BYTES and self.head.isascii()
        return not (self.given_encoding or is_all_ascii or self.encoding.lower().startswith("utf"))

    @cached_property
    def head_text(self) -> str:
        return self._decoded(io.BytesIO(self.head[:_BLOCK_BYTES])).read().lstrip("\ufeff")

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The lines, each truncated just past the record limit. `newline` is as for `open`."""
        text = self._decoded(self.stream, newline)
        line = text.readline(MAX_RECORD_CHARACTERS + 2).removeprefix("\ufeff")
        while line:
            yield line
            while len(line) > MAX_RECORD_CHARACTERS and line[-1] not in "\r\n":
                line = text.readline(MAX_RECORD_CHARACTERS + 2)
            line = text.readline(MAX_RECORD_CHARACTERS + 2)

    def blocks(self) -> Iterator[str]:
        text = self._decoded(self.stream)
        while block := text.read(_BLOCK_BYTES):
            yield block

    def text(self, limit: int = MAX_WHOLE_CHARACTERS) -> str:
        blocks, size = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (size := size + len(block)) > limit:
                raise UnreadableError(f"it is past the limit of {limit:,} characters")
        return "".join(blocks).lstrip("\ufeff")

    @cached_property
    def seekable(self) -> IO[bytes]:
        copy = self.enter_context(SpooledTemporaryFile(_COPY_IN_MEMORY))  # noqa: SIM115
        shutil.copyfileobj(self.stream, copy)
        copy.seek(0)
        return copy

    @cached_property
    def archive(self) -> ZipFile:
        archive = self.enter_context(ZipFile(self.seekable))
        self.size_limit.require(sum(member.file_size for member in archive.infolist()))
        return archive

    def _decoded(self, stream: IO[bytes], newline: str | None = None) -> io.TextIOBase:
        """An undecodable byte becomes U+FFFD, which the import reports."""
        return io.TextIOWrapper(stream, self.encoding, "replace", newline)


def is_mostly_utf8(data: bytes) -> bool:
    """Whether it has valid non-ASCII UTF-8 characters, and no more invalid bytes than those."""
    text = data.decode(errors="replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    return valid >= max(invalid, 1) and b"\0" not in data


def too_long(place: str) -> Reject:
    return Reject(place, f"it is past the limit of {MAX_RECORD_CHARACTERS:,} characters")


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """Turn any failure to read the file into an `UnreadableError` that names it."""
    read_errors = (OSError, EOFError, UnicodeError, BadZipFile, NotImplementedError, zlib.error)
    try:
        yield
    except (UnreadableError, *read_errors) as error:
        raise UnreadableError(f"Cannot import {name}: {_cause(error).rstrip('.')}.") from error


def _cause(error: Exception) -> str:
    return filesystem.cause(error) if isinstance(error, OSError) else str(error)
