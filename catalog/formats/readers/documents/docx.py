"""Word documents."""

from collections.abc import Iterator

from lxml import etree

from catalog.formats import elements
from catalog.formats.crosswalk import Entry
from catalog.formats.elements import Element, local_name
from catalog.formats.files import InputFile
from catalog.formats.readers.documents import document, first_line, member

_STYLES = ("title", "author", "date", "abstract")
_MARKS = {"tab": " ", "br": " ", "noBreakHyphen": "-"}
_PROPERTIES = ("title", "creator", "keywords", "description", "language")


def read(file: InputFile) -> Iterator[Entry]:
    """Paragraphs styled as a title or an author come before the document's properties."""
    body, telling = _part(file, "word/document.xml"), _telling_styles(file)
    parts = body, _part(file, "word/footnotes.xml"), _part(file, "word/endnotes.xml")
    for part in parts:
        # Word keeps a second copy of each text box, and of text that was moved.
        etree.strip_elements(part, "{*}Fallback", "{*}moveFrom")
    text = "\n".join(filter(None, (_text(p) for part in parts for p in part.iter("{*}p"))))
    styled: dict[str, list[str]] = {}
    for style in body.iter("{*}pStyle"):
        if name := telling.get(_attribute(style, "val")):
            paragraph = next(style.iterancestors("{*}p"), style)
            if line := _text(paragraph):
                styled.setdefault(name, []).append(line)
    return document(file, "Text", text, {"title": first_line(text), **_properties(file), **styled})


def _text(paragraph: Element) -> str:
    """What the paragraph shows: not deleted or hidden runs, nor those of a text box in it."""
    parts = []
    for run in paragraph.iter("{*}r"):
        is_own = next(run.iterancestors("{*}p")) is paragraph
        if is_own and next(run.iter("{*}vanish"), None) is None:
            for part in run.iterchildren("{*}t", "{*}tab", "{*}br", "{*}noBreakHyphen"):
                parts.append(part.text or _MARKS.get(local_name(part), ""))
    return "".join(parts).strip()


def _telling_styles(file: InputFile) -> dict[str, str]:
    """Their names by their ids. A style's id depends on Word's language, and its name does not."""
    return {
        _attribute(style, "styleId"): name
        for element in _part(file, "word/styles.xml").iter("{*}name")
        if (name := _attribute(element, "val").lower()) in _STYLES
        for style in element.iterancestors("{*}style")
    }


def _properties(file: InputFile) -> dict[str, str]:
    """Unless someone gave a title, the creator is only the name of an account."""
    given = {local_name(element): element.text for element in _part(file, "docProps/core.xml")}
    chosen = {name: text for name in _PROPERTIES if (text := given.get(name))}
    return chosen if "title" in chosen else {}


def _part(file: InputFile, name: str) -> Element:
    is_there = name in file.archive.namelist()
    return elements.parse(member(file, name) if is_there else b"<none/>", name)


def _attribute(element: Element, name: str) -> str:
    namespace, brace, _ = str(element.tag).rpartition("}")
    return element.get(namespace + brace + name, "")
