"""Opens a file as text, whatever its compression and encoding."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import chardet
from xopen import xopen

from catalog.errors import UnreadableError

MAX_RECORD_CHARACTERS = 20_000_000
_SAMPLE_BYTES = 4_000_000
_FIRST_LINES = 50


@dataclass(frozen=True)
class TextFile:
    """`lines` starts at the top, and `first_lines` is a look ahead."""

    lines: Iterator[str]
    first_lines: list[str]
    raw: BinaryIO
    size: int

    def share_read(self) -> float:
        return self.raw.tell() / self.size


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextFile]:
    """Whatever goes wrong while the file is open comes out as one `UnreadableError`."""
    try:
        with path.open("rb") as raw, xopen(raw, "rb", threads=0) as unpacked:
            stream = io.BufferedReader(unpacked, _SAMPLE_BYTES)  # type: ignore[type-var]
            encoding = encoding or _encoding(stream.peek())
            text = _decoded(stream, encoding)
            lines = _lines(text)
            first_lines = list(islice(lines, _FIRST_LINES))
            if not any(line.strip() for line in first_lines):
                raise UnreadableError("it is empty")
            first_lines[0] = first_lines[0].removeprefix("\ufeff")
            yield TextFile(chain(first_lines, lines), first_lines, raw, path.stat().st_size)
    except UnicodeError as error:
        cause = f"it is not {encoding} throughout; save it as UTF-8, or give --encoding"
        raise UnreadableError(f"Cannot import {path}: {cause}.") from error
    except (UnreadableError, OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise UnreadableError(f"Cannot import {path}: {cause}.") from error


def _encoding(sample: bytes) -> str:
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, exclude_encodings=["ascii", "utf-7"])
    if found["encoding"] is None:
        raise UnreadableError("it is not a text file; CSV and JSON Lines can be imported")
    return found["encoding"]


def _decoded(stream: BinaryIO, encoding: str) -> io.TextIOBase:
    try:
        return io.TextIOWrapper(stream, encoding, newline="")
    except LookupError as error:
        raise UnreadableError(f"{encoding!r} is not a known encoding") from error


def _lines(text: io.TextIOBase) -> Iterator[str]:
    while line := text.readline(MAX_RECORD_CHARACTERS):
        if len(line) == MAX_RECORD_CHARACTERS:
            raise UnreadableError(f"a line is past the limit of {len(line):,} characters")
        yield line
