"""Reads the text and metadata of a Word (DOCX) document into a record."""

from collections.abc import Iterator

from lxml import etree

from catalog.formats import xml_parsing
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.readers.documents import document, first_line, member
from catalog.formats.xml_parsing import Element, local_name

_METADATA_STYLES = ("title", "author", "date", "abstract")
_CHARACTER_ELEMENTS = {"tab": " ", "br": " ", "noBreakHyphen": "-"}
_PROPERTIES = ("title", "creator", "keywords", "description", "language")


def read(file: InputFile) -> Iterator[Entry]:
    """Paragraphs styled as title, author, date or abstract outrank the document's properties."""
    body, style_names = _part(file, "word/document.xml"), _metadata_styles(file)
    parts = body, _part(file, "word/footnotes.xml"), _part(file, "word/endnotes.xml")
    for part in parts:
        # Word keeps a second copy of each text box, and of text that was moved.
        etree.strip_elements(part, "{*}Fallback", "{*}moveFrom")
    text = "\n".join(filter(None, (_text(p) for part in parts for p in part.iter("{*}p"))))
    styled: dict[str, list[str]] = {}
    for style in body.iter("{*}pStyle"):
        if name := style_names.get(_attribute(style, "val")):
            paragraph = next(style.iterancestors("{*}p"), style)
            if line := _text(paragraph):
                styled.setdefault(name, []).append(line)
    return document(file, "Text", text, {"title": first_line(text), **_properties(file), **styled})


def _text(paragraph: Element) -> str:
    """The paragraph's visible text, without deleted or hidden runs or nested text boxes."""
    parts = []
    for run in paragraph.iter("{*}r"):
        is_direct = next(run.iterancestors("{*}p")) is paragraph
        if is_direct and next(run.iter("{*}vanish"), None) is None:
            for part in run.iterchildren("{*}t", "{*}tab", "{*}br", "{*}noBreakHyphen"):
                parts.append(part.text or _CHARACTER_ELEMENTS.get(local_name(part), ""))
    return "".join(parts).strip()


def _metadata_styles(file: InputFile) -> dict[str, str]:
    """The name of each of `_METADATA_STYLES` by its id, which depends on Word's language."""
    return {
        _attribute(style, "styleId"): name
        for element in _part(file, "word/styles.xml").iter("{*}name")
        if (name := _attribute(element, "val").lower()) in _METADATA_STYLES
        for style in element.iterancestors("{*}style")
    }


def _properties(file: InputFile) -> dict[str, str]:
    """The core properties, if they have a title. Otherwise the creator is just an account name."""
    given = {local_name(element): element.text for element in _part(file, "docProps/core.xml")}
    properties = {name: text for name in _PROPERTIES if (text := given.get(name))}
    return properties if "title" in properties else {}


def _part(file: InputFile, name: str) -> Element:
    is_there = name in file.archive.namelist()
    return xml_parsing.parse(member(file, name) if is_there else b"<none/>", name)


def _attribute(element: Element, name: str) -> str:
    namespace, brace, _ = str(element.tag).rpartition("}")
    return element.get(namespace + brace + name, "")
