"""Known items: a query that is a title, an author's name or a standard number."""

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
from catalog.search.parser import parse, tidy
from catalog.support.arrays import Ints, Mask, locate

# Each rank comes before the next, whatever the word scores are.
SAME_LETTERS, SAME_WORDS, BUT_AN_ARTICLE, MAIN_TITLE, AUTHOR, IN_THE_TITLE = 6, 5, 4, 3, 2, 1

_ARTICLES = ("the", "a", "an")
_TITLES_COMPARED = 200
_LONGEST_NAME = 6
_PHRASE = 3
"""Words from which finding a query inside a title is no accident."""


class KnownItems:
    def __init__(self, index: Index, text: str, literally: bool = False) -> None:
        """`text` is a tidy query. Unless it is taken `literally`, it may start with a field."""
        self.index, self.text = index, text
        self.words = words(text if literally else re.sub("^(?:title|author):", "", text))

    def tree(self) -> query.Query:
        """The parsed query, widened to the record that it names if syntax would hide that."""
        if (word := identifier_word(self.text)) and self.index.has_word(word, ["identifier"]):
            return query.Term("identifier", word)
        parsed = parse(self.text)
        if self.words and self._is_pasted_title(parsed):
            return query.Or([parsed, query.Phrase("title", words(self.text))])
        return parsed

    def lifted(self, matches: Matches) -> Matches:
        """The matches, with the known items among them raised above the rest."""
        ranks = self.ranks.within(matches.docs)
        if not len(ranks.docs):
            return matches
        return matches.plus(Matches(ranks.docs, ranks.scores * (matches.scores.max() + 1)))

    @cached_property
    def ranks(self) -> Matches:
        parts = []
        for base, segment in self.index.parts():
            numbers = segment.word_numbers(self.words)
            found = [*self._by_title(segment, numbers), (_by_author(segment, numbers), AUTHOR)]
            ranks = {doc: rank for docs, rank in sorted(found, key=itemgetter(1)) for doc in docs}
            if ranks:
                docs = sorted(ranks)
                scores = np.array([ranks[doc] for doc in docs], np.float32)
                parts.append(Matches(np.array(docs, np.int32) + base, scores))
        known = union(parts)
        return known.where(self.index.is_live[known.docs]) if len(self.index.deleted) else known

    def _by_title(self, segment: Segment, numbers: Ints) -> Iterator[tuple[list[int], int]]:
        has_article = len(self.words) > 1 and self.words[0] in _ARTICLES
        field, length = segment.fields["title"], len(numbers) - has_article
        starts = field.phrase_positions(numbers[has_article:])
        if not len(starts):
            return
        if length >= _PHRASE:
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
            yield field.docs_at(starts[ends]).tolist(), BUT_AN_ARTICLE
            yield same, SAME_WORDS
            compared = same[:_TITLES_COMPARED]
            yield [doc for doc in compared if tidy(segment.titles[doc]) == self.text], SAME_LETTERS

    def _is_pasted_title(self, parsed: query.Query) -> bool:
        """Whether the query's brackets, dashes or capitals are those of a title that we hold."""
        if not re.search(r"[:*~]|NOT|(?<![^\s(])-", self.text):
            return False
        has_field = words(self.text) != self.words
        whole = KnownItems(self.index, self.text, literally=True) if has_field else self
        for doc in whole.ranks.docs[whole.ranks.scores >= SAME_WORDS][:_TITLES_COMPARED].tolist():
            segment, own = self.index.segment_of(doc)
            title = tidy(segment.titles[own])
            if self.text.isupper() or self.text in (title, title.lower()) or parse(title) == parsed:
                return True
        return False


def _comes_before_a_subtitle(segment: Segment, places: Ints) -> Mask:
    """Whether a colon, a semicolon or free-standing punctuation follows each place of a title."""
    field = segment.fields["title"]
    has_colon = [segment.forms[form].endswith((":", ";")) for form in field.forms[places].tolist()]
    has_pause, _ = locate(field.pauses, places)
    return np.asarray(has_pause | np.array(has_colon, bool))


def _by_author(segment: Segment, numbers: Ints) -> list[int]:
    """With the family name first or last."""
    field = segment.fields["author"]
    if not (2 <= len(numbers) <= _LONGEST_NAME and field.occurrences(numbers).all()):
        return []
    orders = (np.concatenate([numbers[turn:], numbers[:turn]]) for turn in range(len(numbers)))
    places = np.concatenate([field.phrase_positions(order) for order in orders])
    docs: list[int] = field.docs_at(places).tolist()
    return docs


def _articles(segment: Segment) -> list[int]:
    return [number for article in _ARTICLES if (number := segment.word_number(article))]
