"""Known-item search: finds the records whose title, author or standard number is the query."""

import re
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter

import numpy as np
from whoosh import query

from catalog.analysis.standard_numbers import identifier_word
from catalog.analysis.words import words
from catalog.index.index import Index
from catalog.index.matches import Matches, union
from catalog.index.segment import BREAK, Segment
from catalog.search.parser import normalize_query, parse
from catalog.support.arrays import Ints, Mask, locate

# Tiers. A record in a higher tier outranks one in a lower, whatever their BM25F scores.
EXACT_TITLE, SAME_WORDS, SAME_BUT_ARTICLE, MAIN_TITLE, AUTHOR, IN_THE_TITLE = 6, 5, 4, 3, 2, 1

_ARTICLES = ("the", "a", "an")
_TITLES_COMPARED = 200
_MAX_NAME_WORDS = 6
_MIN_PHRASE_WORDS = 3
"""A shorter query may occur inside a title by accident."""


class KnownItems:
    """The records of an index that one query names."""

    def __init__(self, index: Index, text: str, literally: bool = False) -> None:
        """`text` is a normalised query. Unless taken `literally`, it may start with a field."""
        self.index, self.text = index, text
        self.words = words(text if literally else re.sub("^(?:title|author):", "", text))

    def query_tree(self) -> query.Query:
        """The parsed query, widened to the record that it names if syntax would hide that."""
        if (word := identifier_word(self.text)) and self.index.has_word(word, ["identifier"]):
            return query.Term("identifier", word)
        parsed = parse(self.text)
        if self.words and self._is_pasted_title(parsed):
            return query.Or([parsed, query.Phrase("title", words(self.text))])
        return parsed

    @cached_property
    def tiers(self) -> Matches:
        """The live docs that the query names, each with its highest tier as its score."""
        parts = []
        for base, segment in self.index.segments_with_bases():
            numbers = segment.word_numbers(self.words)
            found = [*self._by_title(segment, numbers), (_by_author(segment, numbers), AUTHOR)]
            tiers = {doc: tier for docs, tier in sorted(found, key=itemgetter(1)) for doc in docs}
            if tiers:
                docs = sorted(tiers)
                scores = np.array([tiers[doc] for doc in docs], np.float32)
                parts.append(Matches(np.array(docs, np.int32) + base, scores))
        known = union(parts)
        return known.where(self.index.is_live[known.docs]) if len(self.index.deleted) else known

    def _by_title(self, segment: Segment, numbers: Ints) -> Iterator[tuple[list[int], int]]:
        """Yield (docs, tier) for each way in which a title can match the query's words."""
        has_article = len(self.words) > 1 and self.words[0] in _ARTICLES
        field, length = segment.fields["title"], len(numbers) - has_article
        starts = field.phrase_positions(numbers[has_article:])
        if not len(starts):
            return
        if length >= _MIN_PHRASE_WORDS:
            yield field.docs_at(starts).tolist(), IN_THE_TITLE

        before = field.words_at(starts - 1)
        opens = before == BREAK
        is_second = field.words_at(starts - 2) == BREAK
        for article in _articles(segment):
            opens |= is_second & (before == article)
        starts, before = starts[opens], before[opens]
        if not len(starts):
            return
        ends = field.words_at(starts + length) == BREAK
        lasts = starts[~ends][:_TITLES_COMPARED] + (length - 1)
        yield field.docs_at(lasts[_comes_before_a_subtitle(segment, lasts)]).tolist(), MAIN_TITLE
        if ends.any():
            # An article that the segment lacks has the number of the break, and must not match it.
            as_typed = before == ((numbers[0] or -1) if has_article else BREAK)
            same = field.docs_at(starts[ends & as_typed]).tolist()
            yield field.docs_at(starts[ends]).tolist(), SAME_BUT_ARTICLE
            yield same, SAME_WORDS
            compared = same[:_TITLES_COMPARED]
            yield (
                [doc for doc in compared if normalize_query(segment.titles[doc]) == self.text],
                EXACT_TITLE,
            )

    def _is_pasted_title(self, parsed: query.Query) -> bool:
        """Whether what looks like query syntax is really part of a title in the catalog."""
        if not re.search(r"[:*~]|NOT|(?<![^\s(])-", self.text):
            return False
        has_field = words(self.text) != self.words
        whole = KnownItems(self.index, self.text, literally=True) if has_field else self
        for doc in whole.tiers.docs[whole.tiers.scores >= SAME_WORDS][:_TITLES_COMPARED].tolist():
            segment, local_doc = self.index.segment_of(doc)
            title = normalize_query(segment.titles[local_doc])
            if self.text.isupper() or self.text in (title, title.lower()) or parse(title) == parsed:
                return True
        return False


def _comes_before_a_subtitle(segment: Segment, positions: Ints) -> Mask:
    """Whether a colon, semicolon or free-standing punctuation follows each title position."""
    field = segment.fields["title"]
    has_colon = [
        segment.forms[form].endswith((":", ";")) for form in field.forms[positions].tolist()
    ]
    has_punctuation, _ = locate(field.punctuation_positions, positions)
    return np.asarray(has_punctuation | np.array(has_colon, bool))


def _by_author(segment: Segment, numbers: Ints) -> list[int]:
    """The docs with an author of this name, whether the family name is typed first or last."""
    field = segment.fields["author"]
    if not (2 <= len(numbers) <= _MAX_NAME_WORDS and field.occurrences(numbers).all()):
        return []
    rotations = (
        np.concatenate([numbers[shift:], numbers[:shift]]) for shift in range(len(numbers))
    )
    positions = np.concatenate([field.phrase_positions(rotation) for rotation in rotations])
    docs: list[int] = field.docs_at(positions).tolist()
    return docs


def _articles(segment: Segment) -> list[int]:
    return [number for article in _ARTICLES if (number := segment.word_number(article))]
