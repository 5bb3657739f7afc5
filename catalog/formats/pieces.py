"""Cuts a stream of text into records, so that each can be parsed, or fail, by itself."""

import re
from collections.abc import Iterable, Iterator

from catalog.formats.files import MAX_RECORD_CHARACTERS

_LONGEST_START = 100


def cut(
    blocks: Iterable[str], start: re.Pattern[str], *, preamble: bool = False
) -> Iterator[tuple[str, str]]:
    """The place and text of each piece from one match of `start` to the next.

    The text is taken to follow a line break. What comes before the first match is a piece only
    with `preamble`.
    A piece past the limit loses its middle, and is still long enough to be rejected for it.
    """
    pending, line, has_begun = "\n", 0, preamble
    for block in blocks:
        searched = max(has_begun, len(pending) - _LONGEST_START)
        pending += block
        begin = 0
        for found in start.finditer(pending, searched):
            piece = pending[begin : found.start()]
            if has_begun:
                yield _place(line, piece), piece
            line, begin, has_begun = line + piece.count("\n"), found.start(), True
        pending = pending[begin:]
        if len(pending) > MAX_RECORD_CHARACTERS + 2 * _LONGEST_START:
            pending = pending[: MAX_RECORD_CHARACTERS + _LONGEST_START] + pending[-_LONGEST_START:]
    if has_begun:
        yield _place(line, pending), pending


def _place(line: int, piece: str) -> str:
    begins_on_the_next = piece.startswith("\n")
    return f"line {line + begins_on_the_next}"
