"""Decodes MARC-8 to Unicode with pymarc, and detects bytes that are not valid MARC-8."""

import html
import re

from pymarc.marc8 import marc8_to_unicode
from pymarc.marc8_mapping import CODESETS

ESCAPE_SEQUENCE = re.compile(rb"\x1b[$(),bgps-]")

_SEPARATOR = re.compile(rb"([\x1e\x1f])")
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{4,5};")
# Latin-1's "é" and its like are combining accents in MARC-8, and land where no accent can stand.
_MISPLACED_ACCENT = re.compile(rb"[\xe0-\xea](?:[\x1e\x1f ,.;:)bfpqvx]|$)")
_EAST_ASIAN = b"1"
"""Designates EACC, the only character set with three bytes per character."""
_TO_EAST_ASIAN = re.compile(rb"\x1b(?:\$,|[(,$])?1")
_UNKNOWN_CHARACTER = b"\xff\xff\xff"
_DESIGNATION = re.compile(
    rb"\x1b(?:(?:\$,|[(,$])(?P<g0>.)|[)-].?|(?P<short>[s%b])|\Z)" % bytes(CODESETS), re.DOTALL
)
"""An escape sequence that selects the G0 or G1 set, or a truncated one on which pymarc raises."""


def decode(content: bytes) -> tuple[str, bool]:
    """The text of a record's fields, and whether all of it was valid MARC-8.

    Each subfield starts in the default character sets, so each is converted separately.
    """
    is_valid = bool(ESCAPE_SEQUENCE.search(content)) or not _MISPLACED_ACCENT.search(content)
    texts = []
    for part in _SEPARATOR.split(content):
        text = part.decode("ascii", "replace")
        if b"\x1b" in part or not part.isascii():
            try:
                text = marc8_to_unicode(_without_truncation(part), hide_utf8_warnings=True)
            except UnicodeDecodeError:
                is_valid = False
            # pymarc substitutes a space for each character that is not in its tables.
            is_valid &= text.count(" ") <= part.count(b" ")
        texts.append(text)
    return expand_references("".join(texts)), is_valid


def expand_references(text: str) -> str:
    """Expand references such as `&#x20AC;`, which MARC-8 uses for characters that it lacks."""
    return _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), text)


def _without_truncation(subfield: bytes) -> bytes:
    """Replace a truncated three-byte character at the end by a whole, unknown one.

    pymarc gives a space for either, but prints a warning for a truncated one even when told to be
    quiet. The loop steps through the bytes as pymarc does.
    """
    if not _TO_EAST_ASIAN.search(subfield):
        return subfield
    position, width, end = 0, 1, len(subfield)
    while position < end:
        if subfield[position] == 0x1B and (escape := _DESIGNATION.match(subfield, position)):
            position = escape.end()
            if charset := escape["g0"] or escape["short"]:
                width = 3 if charset == _EAST_ASIAN else 1
            if not escape["short"]:  # After a short escape, pymarc always reads a character.
                continue
        if width == 3 and position + width > end:
            return subfield[:position] + _UNKNOWN_CHARACTER
        position += width
    return subfield
