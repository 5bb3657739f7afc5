"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from functools import cache

import yaml
from markdown_it import MarkdownIt

from catalog.formats.crosswalk import Entry
from catalog.formats.files import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.readers.documents import document, first_line, markup

_LABELLED = re.compile(r"^(Title|Author|Language): +(\S.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(.*?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_LABELS_WITHIN = 2000


def read_plain(file: InputFile) -> Iterator[Entry]:
    """Lines such as "Title: ..." near the top are believed, as Project Gutenberg writes them."""
    text = file.text(MAX_RECORD_CHARACTERS)
    labelled = {name.lower(): value for name, value in _LABELLED.findall(text, 0, _LABELS_WITHIN)}
    return document(file, "Text", text, {"title": first_line(text)} | labelled)


def read_markdown(file: InputFile) -> Iterator[Entry]:
    source = file.text(MAX_RECORD_CHARACTERS)
    about: dict[str, object] = {}
    if (front := _FRONT_MATTER.match(source)) and (about := _front_matter(front[1])):
        source = source[front.end() :]
    page = markup.parse(_renderer().render(source))
    about = {"title": page.heading or first_line(page.text)} | about
    yield from document(file, "Text", page.text, about)
    yield from page.notices(file.name)


def _front_matter(source: str) -> dict[str, object]:
    """Aliases are refused, since a few lines of them can stand for gigabytes."""
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source)):
            return {}
        about = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    return about if isinstance(about, dict) else {}


@cache
def _renderer() -> MarkdownIt:
    return MarkdownIt().enable("table")
