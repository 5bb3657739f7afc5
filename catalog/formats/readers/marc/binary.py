"""Reads binary MARC (ISO 2709) records, in UTF-8 or MARC-8.

Records and fields are cut at their terminators. Some systems count lengths in characters and not
in bytes, and a reader that trusts a wrong length loses every record after it.
"""

import html
import io
import re
from collections.abc import Iterator
from contextlib import redirect_stderr
from operator import itemgetter

from pymarc.marc8 import marc8_to_unicode

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile, is_mostly_utf8
from catalog.formats.readers.marc.crosswalk import record_of
from catalog.formats.readers.marc.record import MarcRecord
from catalog.model.reports import Notice, Reject

_BLOCK_BYTES = 200_000
# A leader has 24 characters, unless its system dropped some of the last four, which never vary.
_LEADER_AND_DIRECTORY = re.compile(r"(\d{5}.{7}\d{5}.{3,7})((?:\w{3}\d{9})+)", re.ASCII | re.DOTALL)
_DIRECTORY_ENTRY = re.compile(r"(...)(....)(.....)")
_SCRIPT_CHANGE = re.compile(rb"\x1b[$(),bgps-]")
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{4,5};")
# Latin-1's "é" and its like are accents in MARC-8, and land where no accent can stand.
_STRAY_ACCENT = re.compile(rb"[\xe0-\xea](?:[\x1e\x1f ,.;:)bfpqvx]|$)")


def read(file: InputFile) -> Iterator[Entry]:
    for number, (offset, data) in enumerate(_records(file), 1):
        place = f"record {number}, byte {offset}"
        head, _, content = data.partition(b"\x1e")
        parts = _LEADER_AND_DIRECTORY.fullmatch(head.decode("latin-1"))
        if not parts:
            yield Reject(place, "its leader or directory is damaged")
            continue
        leader, directory = parts.groups()
        # The fields lie in the order of their offsets, which need not be the directory's.
        entries = sorted(_DIRECTORY_ENTRY.findall(directory), key=itemgetter(2))
        text, warning = _decoded(content, leader[9] == "a", file.given_encoding)
        bodies = text.split("\x1e")[:-1]
        lengths = [int(length) - 1 for _, length, _ in entries]
        in_bytes = list(map(len, content.split(b"\x1e")[:-1]))
        if lengths not in (in_bytes, list(map(len, bodies))):
            yield Reject(
                place, "its fields are not as its directory lists them; it may be cut short"
            )
            continue
        if warning:
            yield Notice(place, warning)
        fields = list(zip(map(itemgetter(0), entries), bodies, strict=False))
        yield record_of(MarcRecord(leader, fields), place, file.mapper)


def _records(file: InputFile) -> Iterator[tuple[int, bytes]]:
    pending, offset = b"", 0
    while True:
        block = file.stream.read(_BLOCK_BYTES)
        *whole, pending = (pending + (block or b"\x1d")).split(b"\x1d")
        for data in whole:
            if record := data.lstrip(b"\r\n\0 \x1a").removeprefix(b"\xef\xbb\xbf"):
                yield offset + len(data) - len(record), record
            offset += len(data) + 1
        if not block:
            return
        if len(pending) > MAX_RECORD_CHARACTERS:
            limit = f"{MAX_RECORD_CHARACTERS:,} bytes"
            raise UnreadableError(f"the record at byte {offset} is past the limit of {limit}")


def _decoded(content: bytes, claims_utf8: bool, encoding: str | None) -> tuple[str, str]:
    """The decoded fields, and a warning or "". Leader/09 often names the wrong encoding."""
    if encoding:
        return content.decode(encoding, "replace"), ""
    text = content.decode("utf-8", "replace")
    if "\ufffd" in text:
        if claims_utf8 and is_mostly_utf8(content):
            return text, ""
    elif not (content.isascii() and _SCRIPT_CHANGE.search(content)):
        return text if claims_utf8 else _with_references(text), ""
    text, is_sound = _from_marc8(content)
    if not is_sound:
        return text, "some of its text is neither MARC-8 nor UTF-8; check it, or give --encoding"
    return text, "its leader says UTF-8, but it was read as MARC-8" if claims_utf8 else ""


def _from_marc8(content: bytes) -> tuple[str, bool]:
    """Each subfield starts in the default character sets, so each is converted alone."""
    is_sound = bool(_SCRIPT_CHANGE.search(content)) or not _STRAY_ACCENT.search(content)
    parts = re.split(rb"([\x1e\x1f])", content)
    texts = []
    for part in parts:
        text = part.decode("ascii", "replace")
        if b"\x1b" in part or not part.isascii():
            try:
                with redirect_stderr(io.StringIO()):
                    text = marc8_to_unicode(part)
            except UnicodeDecodeError:
                is_sound = False
            # The converter puts a space for each character that it does not know.
            is_sound &= text.count(" ") <= part.count(b" ")
        texts.append(text)
    return _with_references("".join(texts)), is_sound


def _with_references(text: str) -> str:
    """MARC-8 spells a character that it lacks as `&#x20AC;`."""
    return _CHARACTER_REFERENCE.sub(lambda found: html.unescape(found[0]), text)
