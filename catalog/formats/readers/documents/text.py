"""Reads a plain text file, or Markdown with optional YAML front matter, into a record."""

import re
from collections.abc import Iterator
from functools import cache

import yaml
from markdown_it import MarkdownIt

from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import MAX_RECORD_CHARACTERS, InputFile
from catalog.formats.readers.documents import document, first_line, html_text

_LABELLED = re.compile(r"^(Title|Author|Language): +(\S.*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(.*?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_LABELS_WITHIN = 2000


def read_plain(file: InputFile) -> Iterator[Entry]:
    """Lines such as "Title: ..." near the top give metadata, as in Project Gutenberg's files."""
    text = file.text(MAX_RECORD_CHARACTERS)
    labelled = {name.lower(): value for name, value in _LABELLED.findall(text, 0, _LABELS_WITHIN)}
    return document(file, "Text", text, {"title": first_line(text)} | labelled)


def read_markdown(file: InputFile) -> Iterator[Entry]:
    source = file.text(MAX_RECORD_CHARACTERS)
    metadata: dict[str, object] = {}
    if (front := _FRONT_MATTER.match(source)) and (metadata := _front_matter(front[1])):
        source = source[front.end() :]
    page = html_text.parse(_renderer().render(source))
    metadata = {"title": page.heading or first_line(page.text)} | metadata
    yield from document(file, "Text", page.text, metadata)
    yield from page.notices(file.name)


def _front_matter(source: str) -> dict[str, object]:
    """Parse YAML front matter. Aliases are refused, since a few can expand to gigabytes."""
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source)):
            return {}
        metadata = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    return metadata if isinstance(metadata, dict) else {}


@cache
def _renderer() -> MarkdownIt:
    return MarkdownIt().enable("table")
