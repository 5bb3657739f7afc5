"""The text of HTML. No tree is built, since libxml2 ends one silently at a depth of 2,048."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from catalog.model import cleaning
from catalog.model.reports import Notice

_INVISIBLE = ("title", "script", "style", "template")
_FURNITURE = ("noscript", "svg", "nav", "footer", "button")
_UNREAD = frozenset(_INVISIBLE + _FURNITURE)
_BLOCKS = frozenset({
    "p", "div", "br", "hr", "li", "dt", "dd", "td", "th", "caption", "pre", "blockquote", "main",
    "section", "article", "aside", "address", "header", "figcaption", "summary", "option",
    "h1", "h2", "h3", "h4", "h5", "h6",
})  # fmt: skip
_PARTS = ("title", "h1", "main")
_BREAK = "\u2029"
_SELF_CLOSED = re.compile(r"<(?:title|script|style)\b[^<>]*/>")
_UNREAD_TAG = re.compile(
    r"<(?:!(?=--).*?(?:--!?>|(?P<end_in_comment>\Z))"
    rf"|(?P<invisible>{'|'.join(_INVISIBLE)})(?=[\s>]).*?(?:</(?P=invisible)|(?P<end>\Z))"
    rf"|(?P<closes>/?)(?P<furniture>{'|'.join(_FURNITURE)})(?:\s[^<>]*)?(?<!/)>)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Page:
    lang: str
    title: str
    heading: str
    meta: list[tuple[str, str]]
    """Names, in lower case, and their contents."""
    text: str
    """A line for each block of the main content."""
    unclosed: str
    """The tag, if any, that hides the rest of the page, as it does in a browser."""

    def notices(self, place: str) -> Iterator[Notice]:
        if self.unclosed:
            yield Notice(place, f"{self.unclosed} is never closed, so what follows it is left out")


def parse(source: str) -> Page:
    # XHTML's <title/> would swallow the page, since HTML has no such short form.
    source, unclosed = _balanced(_SELF_CLOSED.sub("", source))
    events: Any = _Events()
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=events)
    etree.fromstring(source.encode() or b" ", parser)
    title, heading = (cleaning.line(events.texts(name)[:1]) for name in ("title", "h1"))
    text = _lines(_BREAK.join(events.texts("main"))) or _lines("".join(events.shown))
    return Page(events.lang, title, heading, events.meta, text, unclosed)


def _balanced(source: str) -> tuple[str, str]:
    """The source without any `<nav>` or the like that has no end tag, and `Page.unclosed`."""
    opened: dict[str, list[tuple[int, int]]] = {name: [] for name in _FURNITURE}
    unclosed = ""
    for tag in _UNREAD_TAG.finditer(source):
        if tag["furniture"]:
            spans = opened.setdefault(tag["furniture"].lower(), [])
            if not tag["closes"]:
                spans.append(tag.span())
            elif spans:
                spans.pop()
        elif tag["end"] is not None or tag["end_in_comment"] is not None:
            unclosed = f"<{tag['invisible']}>" if tag["invisible"] else "<!--"
    kept, at = [], 0
    for start, end in sorted(span for spans in opened.values() for span in spans):
        kept.append(source[at:start])
        at = end
    return "<br>".join([*kept, source[at:]]), unclosed


def _lines(text: str) -> str:
    return "\n".join([" ".join(words) for words in map(str.split, text.split(_BREAK)) if words])


class _Events:
    """A parser target. It gathers text, and notes where the `_PARTS` lie in it."""

    def __init__(self) -> None:
        self.lang = ""
        self.meta: list[tuple[str, str]] = []
        self.shown: list[str] = []
        self._unread: list[str] = []
        self._sink = self.shown
        self._depth = self._unread_from = 0
        self._open: dict[str, tuple[int, int]] = {}
        """For each part that is open, its depth and where its text starts."""
        self._parts: dict[str, list[str]] = {name: [] for name in _PARTS}

    def texts(self, name: str) -> list[str]:
        return self._parts[name]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if tag == "meta" and (content := attributes.get("content")):
            name = attributes.get("name") or attributes.get("property") or ""
            self.meta.append((name.lower(), content))
        elif tag == "html":
            self.lang = self.lang or attributes.get("lang", "")
        if self._unread_from:
            return
        if tag in _UNREAD or (attributes and "hidden" in attributes):
            self._unread_from, self._sink = self._depth, self._unread
        elif tag in _BLOCKS:
            self.shown.append(_BREAK)
        if tag in _PARTS and (tag == "title" or not self._unread_from):
            self._open.setdefault(tag, (self._depth, len(self._sink)))

    def end(self, tag: str) -> None:
        if tag in self._open and self._open[tag][0] == self._depth:
            self._parts[tag].append("".join(self._sink[self._open.pop(tag)[1] :]))
        if self._unread_from == self._depth:
            self._unread_from, self._sink = 0, self.shown
        elif tag in _BLOCKS:
            self._sink.append(_BREAK)
        self._depth -= 1

    def data(self, text: str) -> None:
        self._sink.append(text)

    def close(self) -> None:
        """The parser requires it."""
