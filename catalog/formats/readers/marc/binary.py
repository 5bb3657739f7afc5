"""Reads binary MARC (ISO 2709) records, in UTF-8 or MARC-8.

Records and fields are split at their terminators. Some systems count lengths in characters and not
in bytes, and a reader that trusts a wrong length loses every record after it.
"""

import re
from collections.abc import Iterator
from operator import itemgetter

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile, is_mostly_utf8
from catalog.formats.readers.marc import marc8
from catalog.formats.readers.marc.crosswalk import record_of
from catalog.formats.readers.marc.record import MarcRecord
from catalog.model.reports import Notice, Reject

_BLOCK_BYTES = 200_000
# A leader has 24 characters, unless its system dropped some of the last four, which never vary.
_LEADER_AND_DIRECTORY = re.compile(r"(\d{5}.{7}\d{5}.{3,7})((?:\w{3}\d{9})+)", re.ASCII | re.DOTALL)
_DIRECTORY_ENTRY = re.compile(r"(...)(....)(.....)")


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
    elif not (content.isascii() and marc8.ESCAPE_SEQUENCE.search(content)):
        return text if claims_utf8 else marc8.expand_references(text), ""
    text, is_valid = marc8.decode(content)
    if not is_valid:
        return text, "some of its text is neither MARC-8 nor UTF-8; check it, or give --encoding"
    return text, "its leader says UTF-8, but it was read as MARC-8" if claims_utf8 else ""
