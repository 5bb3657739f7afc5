"""Documents. Each is one record, with its full text, and is known by its file's name."""

from collections.abc import Iterator, Mapping

from catalog.errors import UnreadableError
from catalog.formats.columns import USUAL
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile
from catalog.model import cleaning

LONGEST_TITLE = 250


def document(
    file: InputFile, kind: str, text: str, about: Mapping[str, object], crosswalk: Crosswalk = USUAL
) -> Iterator[Entry]:
    """`about` is what the document says of itself. Without a title, the file's name serves."""
    if not text.strip():
        raise UnreadableError("it has no text")
    if len(text) > MAX_RECORD_CHARACTERS:
        raise UnreadableError(f"its text is past the limit of {MAX_RECORD_CHARACTERS:,} characters")
    cells = {name: cell for name, cell in about.items() if cell}
    cells.setdefault("title", file.path.stem.replace("_", " "))
    cells |= {"id": file.path.name, "type": [kind], "text": text}
    yield file.mapper.read(cells, crosswalk, file.name, cleaning.unicode(file.name))


def first_line(text: str) -> str:
    """The opening line, if it is short enough to be a title."""
    line = text.lstrip().partition("\n")[0].strip(" \t#=*")
    return line if len(line) <= LONGEST_TITLE else ""


def member(file: InputFile, name: str) -> bytes:
    """A part of a document that is a zip archive."""
    try:
        return file.archive.read(name)
    except (KeyError, RuntimeError, ValueError) as error:
        raise UnreadableError(f"its part {name} is missing, damaged or encrypted") from error
