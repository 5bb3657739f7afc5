"""Splits streamed text at each record's start, so that a damaged record does not affect others."""

import re
from collections.abc import Iterable, Iterator

from catalog.formats.input_file import MAX_RECORD_CHARACTERS

_LONGEST_START = 100


def split_records(
    blocks: Iterable[str], start: re.Pattern[str], *, preamble: bool = False
) -> Iterator[tuple[str, str]]:
    """The place ("line 7") and text of each chunk from one match of `start` to the next.

    The text is treated as if it followed a line break. What comes before the first match is yielded
    only with `preamble`. A chunk past the record limit loses its middle, but stays long enough to
    be rejected as too long.
    """
    pending, line, has_begun = "\n", 0, preamble
    for block in blocks:
        searched = max(has_begun, len(pending) - _LONGEST_START)
        pending += block
        begin = 0
        for found in start.finditer(pending, searched):
            chunk = pending[begin : found.start()]
            if has_begun:
                yield _place(line, chunk), chunk
            line, begin, has_begun = line + chunk.count("\n"), found.start(), True
        pending = pending[begin:]
        if len(pending) > MAX_RECORD_CHARACTERS + 2 * _LONGEST_START:
            pending = pending[: MAX_RECORD_CHARACTERS + _LONGEST_START] + pending[-_LONGEST_START:]
    if has_begun:
        yield _place(line, pending), pending


def _place(line: int, chunk: str) -> str:
    starts_on_next_line = chunk.startswith("\n")
    return f"line {line + starts_on_next_line}"
