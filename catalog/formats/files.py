"""One input file, unpacked and decoded, within the limits on size."""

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

MAX_RECORD_CHARACTERS = 20_000_000
MAX_WHOLE_CHARACTERS = 500_000_000
"""For BibTeX and for JSON that is not a record a line, which are read in one piece."""
FREE_EXPANSION = 250_000_000
MAX_EXPANSION = 100
"""A file may unpack to this many times its size, and `FREE_EXPANSION` bytes more."""

_SAMPLE_BYTES = 4_000_000
_OPENING_BYTES = 200_000
_COPY_IN_MEMORY = 20_000_000
_PACKED = (".gz", ".bz2", ".xz", ".zst")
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


class _Metered(io.RawIOBase):
    """A stream with no name, so that only its content can say how it is packed."""

    def __init__(self, source: IO[bytes], allowance: DecompressionLimit) -> None:
        self.source, self.allowance = source, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.source.read(len(buffer))
        except Exception as error:  # Each decompressor has errors of its own.
            raise UnreadableError(getattr(error, "strerror", None) or str(error)) from error
        self.allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


class InputFile(ExitStack):
    """`head` and `opening` look ahead. The content can be taken once, in any one form."""

    def __init__(
        self,
        name: str,
        raw: IO[bytes],
        allowance: DecompressionLimit,
        encoding: str | None,
        mapper: Mapper,
    ) -> None:
        super().__init__()
        self.name, self.allowance, self.mapper = name, allowance, mapper
        self.given_encoding = encoding
        path = PurePosixPath(name.replace("\\", "/"))  # As some zip programs on Windows write it.
        self.path = path.with_suffix("") if path.suffix.lower() in _PACKED else path
        packed = io.BufferedReader(_Metered(raw, allowance), _OPENING_BYTES)
        unpacked = self.enter_context(xopen(packed, "rb", threads=0))
        self.stream = io.BufferedReader(_Metered(unpacked, allowance), _SAMPLE_BYTES)
        self.head = self.stream.peek()

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        if is_mostly_utf8(self.head):  # chardet rules UTF-8 out for a single stray byte.
            return "utf-8-sig"
        found = chardet.detect(self.head, max_bytes=_SAMPLE_BYTES, exclude_encodings=_NEVER_GUESSED)
        if found["encoding"] is None:
            raise UnreadableError("it is not text, nor in a format that can be imported")
        return found["encoding"].replace("ascii", "utf-8")

    @property
    def is_encoding_in_doubt(self) -> bool:
        is_all_ascii = len(self.head) < _SAMPLE_BYTES and self.head.isascii()
        return not (self.given_encoding or is_all_ascii or self.encoding.lower().startswith("utf"))

    @cached_property
    def opening(self) -> str:
        return self._decoded(io.BytesIO(self.head[:_OPENING_BYTES])).read().lstrip("\ufeff")

    def lines(self, ends: str | None = None) -> Iterator[str]:
        """With `ends=""`, lines end as in the file. One past the limit is cut just past it."""
        text = self._decoded(self.stream, ends)
        line = text.readline(MAX_RECORD_CHARACTERS + 2).removeprefix("\ufeff")
        while line:
            yield line
            while len(line) > MAX_RECORD_CHARACTERS and line[-1] not in "\r\n":
                line = text.readline(MAX_RECORD_CHARACTERS + 2)
            line = text.readline(MAX_RECORD_CHARACTERS + 2)

    def blocks(self) -> Iterator[str]:
        text = self._decoded(self.stream)
        while block := text.read(_OPENING_BYTES):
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
        self.allowance.require(sum(member.file_size for member in archive.infolist()))
        return archive

    def _decoded(self, stream: IO[bytes], ends: str | None = None) -> io.TextIOBase:
        """A byte that is not text becomes U+FFFD, which the import reports."""
        return io.TextIOWrapper(stream, self.encoding, "replace", ends)


def is_mostly_utf8(data: bytes) -> bool:
    """Whether it has sound UTF-8 characters beyond ASCII, and no more stray bytes than those."""
    text = data.decode(errors="replace")
    strays = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    return sound >= max(strays, 1) and b"\0" not in data


def too_long(place: str) -> Reject:
    return Reject(place, f"it is past the limit of {MAX_RECORD_CHARACTERS:,} characters")


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Whatever goes wrong with a file comes out as one `UnreadableError` that names it."""
    damage = (OSError, EOFError, UnicodeError, BadZipFile, NotImplementedError, zlib.error)
    try:
        yield
    except (UnreadableError, *damage) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise UnreadableError(f"Cannot import {name}: {cause.rstrip('.')}.") from error
