"""Turns a cell, as a table or JSON gives it, into the value of a field."""

import math
import re
import unicodedata
from collections.abc import Mapping

from catalog.languages import language_code

_SEPARATORS = re.compile(r"[;|\n]")
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_WHOLE_YEAR = re.compile(r"(-?[1-9]\d{2}|-?1[,. ]?\d{3}|2[,. ]?0\d\d)(?:[.,]0+)?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SUBTITLE_BREAK = re.compile(r"(?:[:;,] ?)?(?:\$b ?|\n)")


def unicode(text: str) -> str:
    """JSON can spell half of a character, which UTF-8 cannot store."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def prose(cell: object) -> str:
    """Text that keeps its line breaks."""
    match cell:
        case str():
            text = cell.strip()
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            return text if text.isascii() else unicodedata.normalize("NFC", unicode(text))
        case None:
            return ""
        case float():
            return "" if math.isnan(cell) else str(cell).removesuffix(".0")
        case list() | tuple():
            return "; ".join(filter(None, map(prose, cell)))
        case Mapping():
            return "; ".join(f"{prose(key)}: {prose(value)}" for key, value in cell.items())
    return str(cell)


def line(cell: object) -> str:
    """Text on one line."""
    return " ".join(prose(cell).split())


def title_in_lines(cell: object) -> str:
    """A title whose subtitles follow line breaks or a leftover MARC `$b`."""
    parts = filter(None, map(line, _SUBTITLE_BREAK.split(prose(cell))))
    title = next(parts, "")
    for part in parts:
        title += f" {part}" if title[-1] in ".?!:;," else f": {part}"
    return title


def values(cell: object) -> tuple[str, ...]:
    """A list, or text with `;`, `|` or line breaks between the values."""
    if isinstance(cell, Mapping):
        cell = [cell]
    items = map(_name, cell) if isinstance(cell, list | tuple) else _SEPARATORS.split(prose(cell))
    return tuple(dict.fromkeys(filter(None, map(line, items))))


def _name(item: object) -> object:
    """Of an object that describes a person, only the name: the rest may be private."""
    if not isinstance(item, Mapping):
        return item
    parts = (item.get("family") or item.get("last"), item.get("given") or item.get("first"))
    whole = (item.get(key) for key in ("name", "display_name", "literal", "label", "value"))
    return next(filter(None, whole), None) or ", ".join(filter(None, map(line, parts)))


def keywords(cell: object) -> tuple[str, ...]:
    """Like `values`, but commas part them where nothing else does."""
    if isinstance(cell, str) and not _SEPARATORS.search(cell):
        return values(cell.split(","))
    return values(cell)


def year(cell: object) -> int | None:
    """The year of a date in any spelling that gives it in full."""
    text = prose(cell)
    if whole := _WHOLE_YEAR.fullmatch(text):
        return int(re.sub("[,. ]", "", whole[1]))
    return int(found[1]) if (found := _YEAR.search(text)) else None


def languages(cell: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(language_code, keywords(cell)))))


def identifiers(cell: object, scheme: str) -> tuple[str, ...]:
    """`scheme:value` pairs. Without a scheme, the values are taken to carry their own."""
    if isinstance(cell, Mapping):
        return tuple(f"{line(key).lower()}:{line(value)}" for key, value in cell.items())
    given = values(cell) if scheme == "doi" else keywords(cell)
    # Spreadsheets write ="0123" to keep a leading zero.
    bare = filter(None, (value.strip('="[] ') for value in given))
    return tuple(f"{scheme}:{value}" if scheme else value for value in bare)
