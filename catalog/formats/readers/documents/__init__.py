"""Readers of full-text documents, and their shared helpers. Each file becomes one record."""

from collections.abc import Iterator, Mapping

from catalog.errors import UnreadableError
from catalog.formats.column_names import COMMON_COLUMNS
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile
from catalog.model import cleaning

LONGEST_TITLE = 250


def document(
    file: InputFile,
    work_type: str,
    text: str,
    metadata: Mapping[str, object],
    crosswalk: Crosswalk = COMMON_COLUMNS,
) -> Iterator[Entry]:
    """Yield a document's record. Its source id is its file name, as is its title by default."""
    if not text.strip():
        raise UnreadableError("it has no text")
    if len(text) > MAX_RECORD_CHARACTERS:
        raise UnreadableError(f"its text is past the limit of {MAX_RECORD_CHARACTERS:,} characters")
    cells = {name: cell for name, cell in metadata.items() if cell}
    cells.setdefault("title", file.path.stem.replace("_", " "))
    cells |= {"id": file.path.name, "type": [work_type], "text": text}
    yield file.mapper.read(cells, crosswalk, file.name, cleaning.without_surrogates(file.name))


def first_line(text: str) -> str:
    """The opening line, if it is short enough to be a title."""
    line = text.lstrip().partition("\n")[0].strip(" \t#=*")
    return line if len(line) <= LONGEST_TITLE else ""


def member(file: InputFile, name: str) -> bytes:
    """The bytes of one member of a zip-based document."""
    try:
        return file.archive.read(name)
    except (KeyError, RuntimeError, ValueError) as error:
        raise UnreadableError(f"its part {name} is missing, damaged or encrypted") from error
