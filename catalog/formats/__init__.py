"""How does a file become records?"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from catalog.errors import UnreadableError
from catalog.formats.columns import Entry
from catalog.formats.files import TextFile, open_text
from catalog.formats.jsonl import read_jsonl, read_objects
from catalog.formats.table import read_table
from catalog.progress import Progress, silent

__all__ = ["Entry", "read_dicts", "read_file"]

_ENTRIES_PER_REPORT = 500


def read_file(
    path: Path, encoding: str | None = None, progress: Progress = silent
) -> Iterator[Entry]:
    """Stream a file's entries. Raises `UnreadableError` if the file as a whole is no good."""
    with open_text(path, encoding) as file:
        count = 0
        for count, entry in enumerate(_entries(file), 1):
            if count % _ENTRIES_PER_REPORT == 1:
                progress(f"Reading {path.name}", file.share_read())
            yield entry
        if not count:
            raise UnreadableError("it holds no records")


def read_dicts(dicts: Iterable[Mapping[str, object]]) -> Iterator[Entry]:
    """Read a Python caller's dicts as if they were the lines of a JSON Lines file."""
    return read_objects((f"item {number}", item) for number, item in enumerate(dicts, 1))


def _entries(file: TextFile) -> Iterator[Entry]:
    """The content decides the format, since names mislead."""
    looks_like_json = any(line.lstrip().startswith('{"') for line in file.first_lines[:5])
    if looks_like_json or file.first_lines[0].lstrip().startswith("{"):
        return read_jsonl(file)
    return read_table(file)
