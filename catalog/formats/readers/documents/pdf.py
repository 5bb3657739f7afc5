"""Reads the text of a PDF into a record, with a title from its properties or its largest type."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from statistics import median
from typing import Any

import pypdfium2

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.readers.documents import LONGEST_TITLE, document
from catalog.model import cleaning

_MIN_TITLE_HEIGHT_RATIO = 1.15
"""The least ratio of a title's type height to the body's."""


def read(file: InputFile) -> Iterator[Entry]:
    try:
        with closing(pypdfium2.PdfDocument(file.stream.read())) as pdf:
            pages = list(_pages(pdf))
            if not any(map(str.strip, pages)):
                raise UnreadableError("it has no text; if it is a scan, run OCR on it first")
            metadata = _properties(pdf, pages[0]) or {"title": _largest_type(pdf[0].get_textpage())}
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(f"it is damaged or needs a password ({error})") from error
    return document(file, "Text", "\n\n".join(pages), metadata)


def _pages(pdf: Any) -> Iterator[str]:
    size = 0
    for page in pdf:
        with closing(page):
            # PDFium marks a hyphen at the end of a line, which is no part of the word.
            text = page.get_textpage().get_text_range().replace("\ufffe", "").replace("\r\n", "\n")
        yield text
        if (size := size + len(text)) > MAX_RECORD_CHARACTERS:
            return


def _properties(pdf: Any, first_page: str) -> dict[str, str]:
    """The title, author and keywords in the properties, if that title is on the first page.

    Otherwise a program filled them in, with a file name and an account name.
    """
    properties = pdf.get_metadata_dict()
    title = "".join(filter(str.isalnum, properties["Title"].casefold()))
    if not title or title not in "".join(filter(str.isalnum, first_page.casefold())):
        return {}
    return {name.lower(): properties[name] for name in ("Title", "Author", "Keywords")}


def _largest_type(page: Any) -> str:
    """The first run of lines in the tallest horizontal type, if it is taller than the body's."""
    lines, start = [], 0
    for text in page.get_text_range().split("\r\n"):
        if sum(map(str.isalpha, text)) > 3:
            lines.append((_height(page, start, text), text))
        start += len(text) + 2
    heights = [height for height, _ in lines] or [0]
    if max(heights) < _MIN_TITLE_HEIGHT_RATIO * median(heights) and len(lines) > 2:
        return ""
    runs = groupby(lines, key=lambda line: line[0] > 0.95 * max(heights))
    title = next((" ".join(text for _, text in run) for is_tall, run in runs if is_tall), "")
    return cleaning.line(title) if len(title) <= LONGEST_TITLE else ""


def _height(page: Any, start: int, text: str) -> float:
    """The height of a line's middle letter, which ignores drop capitals. 0 for rotated text."""
    letters = [index for index, character in enumerate(text, start) if character.isalpha()]
    index = min(letters[len(letters) // 2], page.count_chars() - 1)
    _, bottom, _, top = page.get_charbox(index, loose=True)
    return 0.0 if pypdfium2.raw.FPDFText_GetCharAngle(page, index) > 0.5 else float(top - bottom)
