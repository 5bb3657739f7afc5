"""Parses XML one record at a time, without its DTD, so that no entity is expanded or fetched."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from catalog.errors import UnreadableError
from catalog.formats.input_file import InputFile
from catalog.formats.record_splitting import split_records
from catalog.model.reports import Incomplete, Reject

Element = etree._Element

_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']""")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENVELOPE = re.compile(r"<(?:\w+:)?(?:metadata|recordData)\b[^<>]*>\s*(?:<[^<>/][^<>]*>\s*)?$")
_HEADER = re.compile(r"<(?:[\w.-]+:)?header[\s>].*?</(?:[\w.-]+:)?header\s*>", re.DOTALL)
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<((?:[\w.-]+:)?(?:OAI-PMH|collection))[\s>]", re.S
)


class XmlRecord(NamedTuple):
    """One record's element, with its source text and its place in the file."""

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
    """Parse a whole XML file inside a DOCX or EPUB. `name` is for the error message."""
    try:
        return etree.fromstring(data, parser())
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"its {name} is not valid XML ({error.msg})") from error


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element) -> str:
    """The element's text, including that of inline markup such as italics."""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def xml_records(file: InputFile, name: str) -> Iterator[XmlRecord | Reject | Incomplete]:
    """Each innermost element of this name, with any prefix."""
    start_tag = re.compile(rf"<(?:[\w.-]+:)?{name}[\s>]")
    end_tag = re.compile(rf"</(?:[\w.-]+:)?{name}\s*>")
    # Only local names are looked at, so a prefix just has to stand for something.
    prefixes = sorted(set(_PREFIX.findall(file.head_text)) - {"xml"})
    declared = "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes)
    record_parser, number, envelope, chunk = parser(), 0, "", ""
    for line, chunk in split_records(file.blocks(), start_tag):
        end = end_tag.search(chunk)
        if not end and _ENVELOPE.search(chunk):
            envelope = chunk
            continue
        number += 1
        place = f"record {number}, {line}"
        outer_header, envelope = _HEADER.search(envelope), ""
        if not end:
            yield Reject(place, f"not valid XML: <{name}> is never closed")
            continue
        text = chunk[: end.end()]
        try:
            wrapper = _parsed(
                f"<all{declared}>{outer_header[0] if outer_header else ''}{text}</all>",
                record_parser,
            )
        except etree.XMLSyntaxError as error:
            yield Reject(place, f"not valid XML: {error.msg.partition(', line ')[0]}")
            continue
        header = wrapper[0] if outer_header else next(wrapper[0].iterchildren("{*}header"), None)
        yield XmlRecord(place, wrapper[-1], text, header, chunk[end.end() :])
    if chunk and (root := _ROOT.match(file.head_text)) and f"</{root[1]}" not in chunk:
        yield Incomplete("the end", f"the file is cut short: <{root[1]}> is never closed")


def _parsed(text: str, parser: etree.XMLParser) -> Element:
    """Parse XML, retrying without the control characters that library systems leave in it."""
    try:
        return etree.fromstring(text, parser)
    except (etree.XMLSyntaxError, ValueError):
        return etree.fromstring(NOT_XML.sub("", text), parser)
