"""Reads the text and Dublin Core metadata of an EPUB 2 or 3 book into a record."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from catalog.errors import UnreadableError
from catalog.formats import xml_parsing
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.readers.documents import document, html_text, member
from catalog.formats.readers.dublin_core import DUBLIN_CORE, cells_of

_CONTAINER = "META-INF/container.xml"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}*"


def read(file: InputFile) -> Iterator[Entry]:
    rootfile = xml_parsing.parse(member(file, _CONTAINER), _CONTAINER).find(".//{*}rootfile")
    path = "" if rootfile is None else rootfile.get("full-path", "")
    package = xml_parsing.parse(member(file, path), path)
    links = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    spine = dict.fromkeys(links.get(item.get("idref")) for item in package.iter("{*}itemref"))
    names = [posixpath.normpath(posixpath.join(path, "..", link)) for link in spine if link]
    if _encrypted(file).intersection(names):
        raise UnreadableError("its text is locked by DRM")
    chapters = {
        name: html_text.parse(member(file, name).decode(errors="replace")) for name in names
    }
    text = "\n\n".join(chapter.text for chapter in chapters.values() if chapter.text)
    yield from document(file, "Book", text, cells_of(package.iter(_DUBLIN_CORE)), DUBLIN_CORE)
    for name, chapter in chapters.items():
        yield from chapter.notices(name)


def _encrypted(file: InputFile) -> set[str]:
    name = "META-INF/encryption.xml"
    if name not in file.archive.namelist():
        return set()
    references = xml_parsing.parse(member(file, name), name).iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
