"""Highlights a query's words in text, and picks the snippet of a record to show with a hit."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from whoosh import query

from catalog.analysis.words import tokens
from catalog.index.index import Index
from catalog.index.postings import expansions, has_postings
from catalog.index.queries import positive_leaves
from catalog.model.record import Record, opening
from catalog.search.rewriting import is_filter, is_stop_word

WIDTH = 240
_LEAD = 50
_CHARACTERS_READ = 3000
_MAX_EXPANSIONS = 2000


@dataclass(frozen=True)
class TextSpan:
    """A run of plain text, never markup. A page escapes it, and highlights it if it is a match."""

    text: str
    is_match: bool = False


class _WordMatch(NamedTuple):
    """An occurrence in a text of a word that the query asks for."""

    leaf: int
    """Which of the query's leaves it matches."""
    start: int
    end: int


class Highlighter:
    def __init__(self, index: Index, tree: query.Query) -> None:
        leaves = [leaf for leaf in positive_leaves(tree) if has_postings(leaf)]
        content = [leaf for leaf in leaves if not is_stop_word(leaf, index.language)]
        self.leaf_of_word = {
            segment.words[word]: number
            for number, leaf in enumerate(dict.fromkeys(content or leaves))
            if not is_filter(leaf)
            for segment in index.segments
            for word in expansions(segment, leaf)[:_MAX_EXPANSIONS].tolist()
        }

    def marked(self, text: str) -> list[TextSpan]:
        spans: list[TextSpan] = []
        done = 0
        for _, start, end in self._matches(text):
            spans += TextSpan(text[done:start]), TextSpan(text[start:end], is_match=True)
            done = end
        return [span for span in [*spans, TextSpan(text[done:])] if span.text]

    def snippet(self, record: Record) -> list[TextSpan]:
        """The passage that has the most of the query's words, or else the opening."""
        for text in (record.abstract, record.text):
            text = self._near_first_match(text)
            if matches := list(self._matches(text)):
                return self.marked(_best_window(text, matches))
        return (
            [TextSpan(start)] if (start := opening(record.abstract or record.text, WIDTH)) else []
        )

    def _matches(self, text: str) -> Iterator[_WordMatch]:
        for word, start, end in tokens(text) if self.leaf_of_word else ():
            if word in self.leaf_of_word:
                yield _WordMatch(self.leaf_of_word[word], start, end)

    def _near_first_match(self, text: str) -> str:
        """The part of a long text around its first match, so that the rest is not tokenized."""
        if len(text) <= _CHARACTERS_READ:
            return text
        lower = text.lower()
        offsets = (
            offset
            for word in islice(self.leaf_of_word, 50)
            if (offset := _find_word(lower, word)) >= 0
        )
        start = max(0, min(offsets, default=0) - 2 * _LEAD)
        return text[start : start + _CHARACTERS_READ]


def _find_word(text: str, word: str) -> int:
    if not word.isascii():
        return text.find(word)
    return max(text.find(f" {word}"), text.find(f"\n{word}"))


def _best_window(text: str, matches: list[_WordMatch]) -> str:
    def distinct_leaves(first: int) -> int:
        edge = matches[first].start + WIDTH - _LEAD
        return len({leaf for leaf, _, end in matches[first : first + 30] if end < edge})

    anchor = matches[max(range(len(matches)), key=distinct_leaves)].start
    if anchor <= 2 * _LEAD:
        return opening(text, WIDTH)
    space = text.find(" ", anchor - _LEAD, anchor)
    return "…" + opening(text[space + 1 if space >= 0 else anchor - _LEAD // 3 :], WIDTH)
