"""Cleaners: functions that normalise a raw cell from any import format into a field value."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from catalog.model.file_paths import without_credentials, without_paths
from catalog.model.languages import language_code

_SEPARATORS = re.compile(r"[;|\n]")
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_WHOLE_YEAR = re.compile(r"(-?[1-9]\d{2}|-?1[,. ]?\d{3}|2[,. ]?0\d\d)(?:[.,]0+)?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_PLAIN_BYTES = b"\t\n" + bytes(range(0x20, 0x7F))
_SUBTITLE_BREAK = re.compile(r"(?:[:;,] ?)?(?:\$b ?|\n)")
_TAG_END = r"(?: [\w:-]+=[^<>]*| ?/?)>"  # So that "a<b and c>d" is no tag.
_BLOCK_TAG = re.compile(rf"</?(?:\w+:)?(?:p|div|br|li|ul|ol|h\d|sec|title){_TAG_END}")
_INLINE_TAG = re.compile(
    rf"</?(?:\w+:)?(?:[abiu]|em|strong|su[bp]|span|scp?|italic|bold){_TAG_END}"
)
_ENDS_ABBREVIATED = re.compile(r"(?:^|[ .-])(?:[^\W\d]|Jr|Sr|Inc|Ltd|Co|Bros|Dept|etc|cent|\.)\.$")
_QUOTED = r""""[^"\\]*"|'[^'\\]*'"""
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_QUOTED})(?:, ?|(?=\])))*\]")
_FULL_NAME = r"[^\W\da-z][\w.'’-]*(?: [^\W\da-z][\w.'’-]*){1,3}"
_FULL_NAMES = re.compile(rf"{_FULL_NAME}(?:(?:,? and |,? & |, ){_FULL_NAME}){{2,}}")
_MESH_STAR = re.compile(r"\*(?=\w)(?:(?<![^\n/\[]\*)|(?<=[,-] \*))")
_NEXT_NAME = re.compile(r", (?!(?:\w\.[ -]?)+(?:,|$)|Jr\b)")
_PLAIN_ADDRESS = re.compile(r"https?://[^\s;|,@\\]+(?=\Z|; )")
_URL = re.compile(r"(?:https?|ftp)://\S*[^\s;,]", re.IGNORECASE)
_WEB_ADDRESS = re.compile(rf"{_URL.pattern}|\bwww\.\S*[^\s;,]", re.IGNORECASE)


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which JSON can encode but UTF-8 cannot, with U+FFFD."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _LONE_SURROGATE.sub("\ufffd", text)
    return text


def prose(cell: object) -> str:
    """Any cell as normalised text, with its line breaks kept."""
    if isinstance(cell, str):
        return _normalised(cell).strip()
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
            pairs = ((prose(key), prose(value)) for key, value in cell.items())
            return "; ".join(f"{key}: {value}".lstrip() for key, value in pairs if value)
    return prose(str(cell))


def prose_of_each(cells: list[Any]) -> Iterable[str]:
    """`prose` of each cell. Many plain ASCII cells are checked in one pass, which is faster."""
    if len(cells) > 5 and set(map(type, cells)) == {str}:
        whole = "".join(cells)
        if whole.isascii() and _normalised(whole) == whole:
            return map(str.strip, cells)
    return map(prose, cells)


def _normalised(text: str) -> str:
    """Normalise to NFC and LF, drop control codes, and repair mojibake ("Ã©" becomes "é").

    Most text has few characters beyond printable ASCII, so only those are examined.
    """
    rest = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_BYTES)
    if not rest:
        return text
    unusual = rest.decode("utf-8", "surrogatepass")
    if "Ã" in unusual or "â€" in unusual:
        from ftfy import fix_encoding

        text = unusual = fix_encoding(text)
    if not unusual.isprintable():
        text = _NOT_TEXT.sub(
            "", _LINE_BREAK.sub("\n", _COLOUR_CODE.sub("", without_surrogates(text)))
        )
    return unicodedata.normalize("NFC", text)


def line(cell: object) -> str:
    """Any cell as one line of text. An object gives only its name: the rest may be private."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isprintable() and "  " not in cell:
            return cell.strip()
    elif isinstance(cell, (dict, Mapping)):
        return line(_object_name(cell))
    elif isinstance(cell, (list, tuple)):
        return "; ".join(filter(None, map(line, cell)))
    return " ".join(prose(cell).split())


def _object_name(item: Mapping[str, object]) -> object:
    """The name in a JSON object, given whole or as family and given names."""
    if len(item) == 2 and (family := item.get("family")) and (given := item.get("given")):
        return f"{family}, {given}"

    def first(*keys: str) -> str:
        return line(next(filter(None, map(item.get, keys)), ""))

    family = first("non-dropping-particle"), first("family", "last", "lastName", "last_name")
    given = first("given", "first", "firstName", "first_name"), first("dropping-particle")
    parts = " ".join(family).strip(), " ".join(given).strip(), first("suffix")
    whole = first("name", "display_name", "literal", "label", "value")
    return whole or ", ".join(filter(None, parts))


def without_markup(cell: object) -> str:
    """Prose from a field that may hold simple HTML or JATS."""
    text = prose(cell)
    if "<" not in text and "&" not in text:
        return text
    bare = html.unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text)))
    return text if bare == text else prose(rejoined(bare, "\n"))


def rejoined(text: str, separator: str) -> str:
    """Join the text's non-empty lines, each stripped, with the separator."""
    return separator.join(filter(None, map(str.strip, text.split("\n"))))


def unpunctuated(text: str) -> str:
    """Strip trailing ISBD punctuation, as in "Salt roads :", but not an abbreviation's stop."""
    text = text.rstrip(" /:;=,")
    if text.endswith(".") and not _ENDS_ABBREVIATED.search(text, len(text) - 6):
        return text[:-1].rstrip()
    return text


def title(cell: object) -> str:
    """A title on one line. A list of titles, or an object by language, gives its first."""
    if isinstance(cell, (list, dict)) and cell:
        cell = (
            cell[0] if isinstance(cell, list) else _object_name(cell) or next(iter(cell.values()))
        )
    text = line(cell)
    return text[:-2] if text.endswith((" /", " :", " ;")) else text


def marked_up_title(cell: object) -> str:
    text = title(cell)
    return line(without_markup(text)) if "<" in text or "&" in text else text


def title_in_lines(cell: object) -> str:
    """A title whose subtitles follow line breaks or a leftover MARC `$b`."""
    if isinstance(cell, str) and cell.isprintable() and "$b" not in cell:
        return line(cell)
    text = prose(cell)
    parts = filter(None, map(line, _SUBTITLE_BREAK.split(text)))
    whole = next(parts, "")
    for part in parts:
        whole += f" {part}" if whole[-1] in ".?!:;," else f": {part}"
    return whole


def id_or_shelf(cell: object) -> str:
    """An id, call number or location, without file paths or credentials, which are private."""
    text = line(cell)
    if text.endswith(".0") and text[:-2].isdecimal():
        return text[:-2]
    return without_credentials(without_paths(text))


def web_address(cell: object) -> str:
    """The first URL in the cell, without credentials. A `www.` in a file path is ignored."""
    text = prose(cell)
    if plain := _PLAIN_ADDRESS.match(text):
        return plain[0]
    found = _WEB_ADDRESS.search(without_paths(text)) or _URL.search(text)
    return without_credentials(without_paths(found[0])) if found else ""


def deduplicated(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def values(cell: object) -> tuple[str, ...]:
    """The distinct values of a list, or of text separated by `;`, `|` or line breaks."""
    if isinstance(cell, (list, tuple)):
        return deduplicated(
            [line(_object_name(item) if isinstance(item, dict) else item) for item in cell]
        )
    if not isinstance(cell, str):
        return deduplicated([line(cell)])
    if cell.startswith("[") and _PRINTED_LIST.fullmatch(cell):  # As pandas saves a list.
        return values([quoted[1:-1] for quoted in re.findall(_QUOTED, cell)])
    text = prose(cell).replace("|", ";").replace("\n", ";")
    if "  " in text or "\t" in text or not text.isascii():
        text = " ".join(text.split())
    return deduplicated(map(str.strip, text.split(";")))


def names(cell: object) -> tuple[str, ...]:
    """A list of names. Commas split only three or more full names: "Le Guin, Ursula K." is one."""
    found = values(cell)
    if isinstance(cell, str):
        if len(found) == 1 and _FULL_NAMES.fullmatch(found[0]):
            return values(re.split(",? and |,? & |, ", found[0]))
        if cell.endswith(",") or ",\n" in cell:
            return deduplicated(name.rstrip(", ") for name in found)
    return found


def keywords(cell: object) -> tuple[str, ...]:
    """A list of keywords, split at commas if the cell has no other separator."""
    if isinstance(cell, str) and not (_SEPARATORS.search(cell) or _PRINTED_LIST.fullmatch(cell)):
        return values(cell.replace(",", ";"))
    return values(cell)


def cited_names(cell: object) -> tuple[str, ...]:
    """Names as citation databases list them: "Yang Z., Xu J." or "Griffin DK, Larkin DM."."""
    text = re.sub(r"(?<=[A-Z]{2})\.$|\[No author name available\]", "", prose(cell))
    return values(text if ";" in text else _NEXT_NAME.split(text))


def headings(cell: object) -> tuple[str, ...]:
    """Subjects with " -- " before each subdivision, and without MeSH's stars."""
    found = values(cell)
    text = "\n".join(found)
    if "*" not in text and " > " not in text and text.count("--") == text.count(" -- "):
        return found
    text = text.replace(" > ", "--").replace(" --", "--").replace("-- ", "--").replace("--", " -- ")
    return deduplicated(map(str.strip, _MESH_STAR.sub("", text).split("\n")))


def year(cell: object) -> int | None:
    """The year of a date in any notation that writes the year in full."""
    if isinstance(cell, int) and 1000 <= cell < 2100:
        return cell
    text = prose(cell)
    if whole := _WHOLE_YEAR.fullmatch(text):
        return int(whole[1].replace(",", "").replace(".", "").replace(" ", ""))
    return int(found[1]) if (found := _YEAR.search(text)) else None


def languages(cell: object) -> tuple[str, ...]:
    if isinstance(cell, str) and cell.isalpha():
        return deduplicated([language_code(cell)])
    return deduplicated(map(language_code, keywords(cell)))
