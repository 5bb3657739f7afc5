"""XML, parsed a record at a time and never with its DTD, so no entity is ever read."""

import re
from collections.abc import Iterator

from lxml import etree

from catalog.errors import UnreadableError
from catalog.formats.files import InputFile
from catalog.formats.pieces import cut
from catalog.reports import Reject

Element = etree._Element

_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']""")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENVELOPE = re.compile(r"<(?:\w+:)?(?:metadata|recordData)\b[^<>]*>\s*$")


def parser() -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )


def parse(data: bytes, name: str) -> Element:
    """One XML part of a document."""
    try:
        return etree.fromstring(data, parser())
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"its {name} is not valid XML ({error.msg})") from error


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def records(file: InputFile, name: str) -> Iterator[tuple[str, Element, str] | Reject]:
    """The place, tree and text of each innermost element of this name, with any prefix."""
    opening = re.compile(rf"<(?:[\w.-]+:)?{name}[\s>]")
    closing = re.compile(rf"</(?:[\w.-]+:)?{name}\s*>")
    # Only local names are looked at, so a prefix just has to stand for something.
    prefixes = sorted(set(_PREFIX.findall(file.opening)) - {"xml"})
    declared = "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes)
    own_parser, number = parser(), 0
    for line, piece in cut(file.blocks(), opening):
        end = closing.search(piece)
        if not end and _ENVELOPE.search(piece):
            continue
        number += 1
        place = f"record {number}, {line}"
        if not end:
            yield Reject(place, f"not valid XML: <{name}> is never closed")
            continue
        text = piece[: end.end()]
        try:
            yield place, _parsed(f"<all{declared}>{text}</all>", own_parser)[0], text
        except etree.XMLSyntaxError as error:
            yield Reject(place, f"not valid XML: {error.msg.partition(', line ')[0]}")


def _parsed(text: str, parser: etree.XMLParser) -> Element:
    """Library systems leave control characters in their XML. They are no part of the text."""
    try:
        return etree.fromstring(text, parser)
    except (etree.XMLSyntaxError, ValueError):
        return etree.fromstring(NOT_XML.sub("", text), parser)
