"""XML, parsed a record at a time and never with its DTD, so no entity is ever read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from catalog.errors import UnreadableError
from catalog.formats.files import InputFile
from catalog.formats.pieces import cut
from catalog.model.reports import Incomplete, Reject

Element = etree._Element

_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']""")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENVELOPE = re.compile(r"<(?:\w+:)?(?:metadata|recordData)\b[^<>]*>\s*(?:<[^<>/][^<>]*>\s*)?$")
_HEADER = re.compile(r"<(?:[\w.-]+:)?header[\s>].*?</(?:[\w.-]+:)?header\s*>", re.DOTALL)
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<((?:[\w.-]+:)?(?:OAI-PMH|collection))[\s>]", re.S
)


class Found(NamedTuple):
    place: str
    element: Element
    text: str
    header: Element | None
    """Its OAI-PMH header, which is in the element or in an envelope around it."""
    after: str
    """The text between this element and the next."""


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


def text_of(element: Element) -> str:
    """With the text of any markup inside it, such as a word in italics."""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def records(file: InputFile, name: str) -> Iterator[Found | Reject | Incomplete]:
    """Each innermost element of this name, with any prefix."""
    opening = re.compile(rf"<(?:[\w.-]+:)?{name}[\s>]")
    closing = re.compile(rf"</(?:[\w.-]+:)?{name}\s*>")
    # Only local names are looked at, so a prefix just has to stand for something.
    prefixes = sorted(set(_PREFIX.findall(file.opening)) - {"xml"})
    declared = "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes)
    own_parser, number, envelope, piece = parser(), 0, "", ""
    for line, piece in cut(file.blocks(), opening):
        end = closing.search(piece)
        if not end and _ENVELOPE.search(piece):
            envelope = piece
            continue
        number += 1
        place = f"record {number}, {line}"
        outer, envelope = _HEADER.search(envelope), ""
        if not end:
            yield Reject(place, f"not valid XML: <{name}> is never closed")
            continue
        text = piece[: end.end()]
        try:
            both = _parsed(f"<all{declared}>{outer[0] if outer else ''}{text}</all>", own_parser)
        except etree.XMLSyntaxError as error:
            yield Reject(place, f"not valid XML: {error.msg.partition(', line ')[0]}")
            continue
        header = both[0] if outer else next(both[0].iterchildren("{*}header"), None)
        yield Found(place, both[-1], text, header, piece[end.end() :])
    if piece and (root := _ROOT.match(file.opening)) and f"</{root[1]}" not in piece:
        yield Incomplete("the end", f"the file is cut short: <{root[1]}> is never closed")


def _parsed(text: str, parser: etree.XMLParser) -> Element:
    """Library systems leave control characters in their XML. They are no part of the text."""
    try:
        return etree.fromstring(text, parser)
    except (etree.XMLSyntaxError, ValueError):
        return etree.fromstring(NOT_XML.sub("", text), parser)
