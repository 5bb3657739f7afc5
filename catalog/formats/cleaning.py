"""Turns a cell, as any format gives it, into the value of a field."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping

from catalog.languages import language_code

_SEPARATORS = re.compile(r"[;|\n]")
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_WHOLE_YEAR = re.compile(r"(-?[1-9]\d{2}|-?1[,. ]?\d{3}|2[,. ]?0\d\d)(?:[.,]0+)?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_PLAIN_BYTES = b"\t\n" + bytes(range(0x20, 0x7F))
_SUBTITLE_BREAK = re.compile(r"(?:[:;,] ?)?(?:\$b ?|\n)")
_BLOCK_TAG = re.compile(r"</?(?:\w+:)?(?:p|div|br|li|ul|ol|h\d|sec|title)\b[^<>]*>")
_INLINE_TAG = re.compile(r"</?(?:\w+:)?(?:[abiu]|em|strong|su[bp]|span|scp?|italic|bold)\b[^<>]*>")
_ENDS_ABBREVIATED = re.compile(r"(?:^|[ .-])(?:[^\W\d]|Jr|Sr|Inc|Ltd|Co|Bros|Dept|etc|cent|\.)\.$")
_NEXT_NAME = re.compile(r", (?!(?:\w\.[ -]?)+(?:,|$)|Jr\b)")
_FILE_PATH = re.compile(
    r"file:|[A-Za-z]:[\\/]|\\\\|~/|/(?:home|Users|srv|var|tmp|mnt|opt|root)/|/.+/.+\.[a-z]\w+$"
)
_WEB_ADDRESS = re.compile(r"(?:https?://|ftp://|\bwww\.)\S*[^\s;,]", re.IGNORECASE)


def unicode(text: str) -> str:
    """JSON can spell half of a character, which UTF-8 cannot store."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def prose(cell: object) -> str:
    """Text that keeps its line breaks."""
    if isinstance(cell, str):
        is_plain = cell.isascii() and not cell.encode().translate(None, _PLAIN_BYTES)
        return (cell if is_plain else _mended(cell)).strip()
    match cell:
        case [str() as only]:
            return prose(only)
        case None:
            return ""
        case float():
            return "" if math.isnan(cell) else str(cell).removesuffix(".0")
        case list() | tuple():
            return "; ".join(filter(None, map(prose, cell)))
        case Mapping():
            return "; ".join(f"{prose(key)}: {prose(value)}" for key, value in cell.items())
    return prose(str(cell))


def _mended(text: str) -> str:
    """Composed characters, one kind of line break, no control codes, and "é" for "Ã©"."""
    if "Ã" in text or "â€" in text:
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if not text.replace("\n", "").isprintable():
        text = _NOT_TEXT.sub("", _LINE_BREAK.sub("\n", _COLOUR_CODE.sub("", unicode(text))))
    return unicodedata.normalize("NFC", text)


def line(cell: object) -> str:
    """Text on one line."""
    if isinstance(cell, str) and cell.isascii() and cell.isprintable() and "  " not in cell:
        return cell.strip()
    return " ".join(prose(cell).split())


def without_markup(cell: object) -> str:
    """Prose from a field that may hold simple HTML or JATS."""
    text = prose(cell)
    if "<" not in text and "&" not in text:
        return text
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    return prose(re.sub(r"\s*\n\s*", "\n", html.unescape(text)))


def unpunctuated(text: str) -> str:
    """Without the mark that cataloguers put before the next part: "Salt roads :"."""
    text = text.rstrip(" /:;=,")
    if text.endswith(".") and not _ENDS_ABBREVIATED.search(text, len(text) - 6):
        return text[:-1].rstrip()
    return text


def title(cell: object) -> str:
    """Of several titles, the first."""
    if isinstance(cell, list) and cell:
        cell = cell[0]
    text = line(cell)
    return text[:-2] if text.endswith((" /", " :", " ;")) else text


def title_in_lines(cell: object) -> str:
    """A title whose subtitles follow line breaks or a leftover MARC `$b`."""
    text = prose(cell)
    if "\n" not in text and "$b" not in text:
        return line(text)
    parts = filter(None, map(line, _SUBTITLE_BREAK.split(text)))
    whole = next(parts, "")
    for part in parts:
        whole += f" {part}" if whole[-1] in ".?!:;," else f": {part}"
    return whole


def label(cell: object) -> str:
    """An id or a shelf. A path on someone's disk is neither, and must not become public."""
    text = line(cell)
    if text.endswith(".0") and text[:-2].isdecimal():
        return text[:-2]
    return "" if _FILE_PATH.match(text) else text


def web_address(cell: object) -> str:
    return found[0] if (found := _WEB_ADDRESS.search(prose(cell))) else ""


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def values(cell: object) -> tuple[str, ...]:
    """A list, or text with `;`, `|` or line breaks between the values."""
    if isinstance(cell, (list, tuple)):
        return distinct([line(item if isinstance(item, str) else _name(item)) for item in cell])
    if isinstance(cell, str) or not isinstance(cell, Mapping):
        text = prose(cell).replace("|", ";").replace("\n", ";")
        return distinct(map(str.strip, " ".join(text.split()).split(";")))
    return values([cell])


def _name(item: object) -> object:
    """Of an object that describes a person, only the name: the rest may be private."""
    if not isinstance(item, (dict, Mapping)):
        return item
    if len(item) == 2 and (family := item.get("family")) and (given := item.get("given")):
        return f"{family}, {given}"
    family = item.get("non-dropping-particle"), item.get("family") or item.get("last")
    given = item.get("given") or item.get("first"), item.get("dropping-particle")
    parts = (" ".join(map(line, part)).strip() for part in (family, given, [item.get("suffix")]))
    whole = (item.get(key) for key in ("name", "display_name", "literal", "label", "value"))
    return next(filter(None, whole), None) or ", ".join(filter(None, parts))


def keywords(cell: object) -> tuple[str, ...]:
    """Like `values`, but commas part them where nothing else does."""
    if isinstance(cell, str) and not _SEPARATORS.search(cell):
        return values(cell.replace(",", ";"))
    return values(cell)


def cited_names(cell: object) -> tuple[str, ...]:
    """Names as databases list them: "Yang Z., Xu J." or "Griffin DK, Larkin DM."."""
    text = re.sub(r"(?<=[A-Z]{2})\.$|\[No author name available\]", "", prose(cell))
    return values(text if ";" in text else _NEXT_NAME.split(text))


def headings(cell: object) -> tuple[str, ...]:
    """Subjects with " -- " before each subdivision, and without MeSH's stars."""
    found = values(cell)
    text = "\n".join(found)
    if "*" not in text and " > " not in text and text.count("--") == text.count(" -- "):
        return found
    text = re.sub(r"(?m)(?:^|(?<=[/\[])|(?<=[,-] ))\*(?=\w)", "", text)
    return values(re.sub(r" ?-- ?| > ", " -- ", text).split("\n"))


def year(cell: object) -> int | None:
    """The year of a date in any spelling that gives it in full."""
    if isinstance(cell, int) and 1000 <= cell < 2100:
        return cell
    text = prose(cell)
    if whole := _WHOLE_YEAR.fullmatch(text):
        return int(re.sub("[,. ]", "", whole[1]))
    return int(found[1]) if (found := _YEAR.search(text)) else None


def languages(cell: object) -> tuple[str, ...]:
    if isinstance(cell, str) and cell.isalpha():
        return distinct([language_code(cell)])
    return distinct(map(language_code, keywords(cell)))
