"""Extracts the visible text, title and `<meta>` tags from HTML, for HTML, Markdown and EPUB files.

It uses parser events and builds no tree, since libxml2 silently truncates a tree at a depth of
2,048.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from catalog.model import cleaning
from catalog.model.reports import Notice

_INVISIBLE = ("title", "script", "style", "template")
_BOILERPLATE = ("noscript", "svg", "nav", "footer", "button")
_SKIPPED = frozenset(_INVISIBLE + _BOILERPLATE)
_BLOCKS = frozenset({
    "p", "div", "br", "hr", "li", "dt", "dd", "td", "th", "caption", "pre", "blockquote", "main",
    "section", "article", "aside", "address", "header", "figcaption", "summary", "option",
    "h1", "h2", "h3", "h4", "h5", "h6",
})  # fmt: skip
_CAPTURED = ("title", "h1", "main")
_BREAK = "\u2029"
_SELF_CLOSED = re.compile(r"<(?:title|script|style)\b[^<>]*/>")
_SKIPPED_TAG = re.compile(
    r"<(?:!(?=--).*?(?:--!?>|(?P<end_in_comment>\Z))"
    rf"|(?P<invisible>{'|'.join(_INVISIBLE)})(?=[\s>]).*?(?:</(?P=invisible)|(?P<end>\Z))"
    rf"|(?P<closes>/?)(?P<boilerplate>{'|'.join(_BOILERPLATE)})(?:\s[^<>]*)?(?<!/)>)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class HtmlPage:
    lang: str
    title: str
    heading: str
    meta: list[tuple[str, str]]
    """The name, in lower case, and content of each `<meta>` tag."""
    text: str
    """A line for each block of the main content."""
    unclosed: str
    """The tag, if any, that hides the rest of the page, as it does in a browser."""

    def notices(self, place: str) -> Iterator[Notice]:
        if self.unclosed:
            yield Notice(place, f"{self.unclosed} is never closed, so what follows it is left out")


def parse(source: str) -> HtmlPage:
    # XHTML's <title/> would swallow the page, since HTML has no such short form.
    source, unclosed = _balanced(_SELF_CLOSED.sub("", source))
    collector: Any = _TextCollector()
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=collector)
    etree.fromstring(source.encode() or b" ", parser)
    title, heading = (cleaning.line(collector.texts(name)[:1]) for name in ("title", "h1"))
    text = _lines(_BREAK.join(collector.texts("main"))) or _lines("".join(collector.visible))
    return HtmlPage(collector.lang, title, heading, collector.meta, text, unclosed)


def _balanced(source: str) -> tuple[str, str]:
    """Drop boilerplate tags such as `<nav>` that are never closed, and find `HtmlPage.unclosed`."""
    opened: dict[str, list[tuple[int, int]]] = {name: [] for name in _BOILERPLATE}
    unclosed = ""
    for tag in _SKIPPED_TAG.finditer(source):
        if tag["boilerplate"]:
            spans = opened.setdefault(tag["boilerplate"].lower(), [])
            if not tag["closes"]:
                spans.append(tag.span())
            elif spans:
                spans.pop()
        elif tag["end"] is not None or tag["end_in_comment"] is not None:
            unclosed = f"<{tag['invisible']}>" if tag["invisible"] else "<!--"
    kept, position = [], 0
    for start, end in sorted(span for spans in opened.values() for span in spans):
        kept.append(source[position:start])
        position = end
    return "<br>".join([*kept, source[position:]]), unclosed


def _lines(text: str) -> str:
    return "\n".join([" ".join(words) for words in map(str.split, text.split(_BREAK)) if words])


class _TextCollector:
    """An lxml parser target that collects the visible text, and that of each of `_CAPTURED`."""

    def __init__(self) -> None:
        self.lang = ""
        self.meta: list[tuple[str, str]] = []
        self.visible: list[str] = []
        self._skipped: list[str] = []
        self._sink = self.visible
        self._depth = self._skip_depth = 0
        self._open: dict[str, tuple[int, int]] = {}
        """For each captured element that is open, its depth and where its text starts."""
        self._captured: dict[str, list[str]] = {name: [] for name in _CAPTURED}

    def texts(self, name: str) -> list[str]:
        return self._captured[name]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if tag == "meta" and (content := attributes.get("content")):
            name = attributes.get("name") or attributes.get("property") or ""
            self.meta.append((name.lower(), content))
        elif tag == "html":
            self.lang = self.lang or attributes.get("lang", "")
        if self._skip_depth:
            return
        if tag in _SKIPPED or (attributes and "hidden" in attributes):
            self._skip_depth, self._sink = self._depth, self._skipped
        elif tag in _BLOCKS:
            self.visible.append(_BREAK)
        if tag in _CAPTURED and (tag == "title" or not self._skip_depth):
            self._open.setdefault(tag, (self._depth, len(self._sink)))

    def end(self, tag: str) -> None:
        if tag in self._open and self._open[tag][0] == self._depth:
            self._captured[tag].append("".join(self._sink[self._open.pop(tag)[1] :]))
        if self._skip_depth == self._depth:
            self._skip_depth, self._sink = 0, self.visible
        elif tag in _BLOCKS:
            self._sink.append(_BREAK)
        self._depth -= 1

    def data(self, text: str) -> None:
        self._sink.append(text)

    def close(self) -> None:
        """The parser requires it."""
