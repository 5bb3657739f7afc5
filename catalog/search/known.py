"""Known items: a query that is a title, an author's name or a standard number."""

import re
from functools import cached_property

import numpy as np
from whoosh import query

from catalog.arrays import Ints
from catalog.index.identifiers import identifier_word
from catalog.index.index import Index
from catalog.index.matches import Matches, union
from catalog.index.segment import Segment
from catalog.index.streams import BREAK
from catalog.index.words import words
from catalog.search.parser import parse, tidy

# Each rank comes before the next, whatever the word scores are.
SAME_LETTERS, SAME_WORDS, BUT_AN_ARTICLE, MAIN_TITLE, AUTHOR, IN_THE_TITLE = 6, 5, 4, 3, 2, 1

_ARTICLES = ("the", "a", "an")
_TITLES_COMPARED = 200
_LONGEST_NAME = 6
_PHRASE = 3
"""Words from which finding a query inside a title is no accident."""


class KnownItems:
    def __init__(self, index: Index, text: str) -> None:
        """`text` is a tidy query."""
        self.index, self.text = index, text
        self.words = words(re.sub("^(?:title|author):", "", text))

    def tree(self) -> query.Query:
        """The parsed query, widened to the record that it names if syntax would hide that."""
        if (word := identifier_word(self.text)) and self._is_indexed(word):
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
            ranks = dict.fromkeys(self._by_author(segment).tolist(), AUTHOR)
            for docs, rank in self._by_title(segment):
                ranks |= {doc: max(rank, ranks.get(doc, 0)) for doc in docs.tolist()}
            same = [doc for doc, rank in ranks.items() if rank == SAME_WORDS]
            for doc in same[:_TITLES_COMPARED]:
                ranks[doc] = SAME_LETTERS if tidy(segment.titles[doc]) == self.text else SAME_WORDS
            ordered = np.array(sorted(ranks.items()), np.int32).reshape(-1, 2)
            parts.append(Matches(ordered[:, 0] + base, ordered[:, 1].astype(np.float32)))
        return union(parts)

    def _by_title(self, segment: Segment) -> list[tuple[Ints, int]]:
        has_article = len(self.words) > 1 and self.words[0] in _ARTICLES
        bare = self.words[has_article:]
        field = segment.fields["title"]
        starts = field.places_of_phrase(segment.word_numbers(bare))
        if not len(starts):
            return []

        def word_at(places: Ints) -> Ints:
            return segment.word_of_form[field.forms.take(places, mode="wrap")]

        before, ends = word_at(starts - 1), word_at(starts + len(bare)) == BREAK
        articles = [segment.words.find(article) or -1 for article in _ARTICLES]
        after_article = (before[:, None] == articles).any(axis=1) & (word_at(starts - 2) == BREAK)
        opens = (before == BREAK) | after_article
        as_typed = before == (articles[_ARTICLES.index(self.words[0])] if has_article else BREAK)
        leading = starts[opens & ~ends][:_TITLES_COMPARED]
        last_forms = field.forms[leading + (len(bare) - 1)].tolist()
        is_main = np.array([segment.forms[form].endswith((":", ";")) for form in last_forms], bool)
        return [
            (field.docs_at(starts[: len(starts) * (len(bare) >= _PHRASE)]), IN_THE_TITLE),
            (
                field.docs_at(leading[is_main | np.isin(leading + (len(bare) - 1), field.pauses)]),
                MAIN_TITLE,
            ),
            (field.docs_at(starts[opens & ends]), BUT_AN_ARTICLE),
            (field.docs_at(starts[opens & ends & as_typed]), SAME_WORDS),
        ]

    def _by_author(self, segment: Segment) -> Ints:
        """With the family name first or last."""
        field, numbers = segment.fields["author"], segment.word_numbers(self.words)
        if not (2 <= len(numbers) <= _LONGEST_NAME and field.occurrences(numbers).all()):
            return numbers[:0]
        orders = (np.roll(numbers, turn) for turn in range(len(numbers)))
        return field.docs_at(np.concatenate([field.places_of_phrase(order) for order in orders]))

    def _is_indexed(self, word: str) -> bool:
        return any(segment.words.find(word) for segment in self.index.segments)

    def _is_pasted_title(self, parsed: query.Query) -> bool:
        """Whether the query's brackets, dashes or capitals are those of a title that we hold."""
        if not re.search(r"[:*~]|NOT|(?<![^\s(])-", self.text):
            return False
        whole = KnownItems(self.index, self.text)
        whole.words = words(self.text)
        for doc in whole.ranks.docs[whole.ranks.scores >= SAME_WORDS][:_TITLES_COMPARED].tolist():
            segment, own = self.index.segment_of(doc)
            title = tidy(segment.titles[own])
            if self.text.isupper() or self.text in (title, title.lower()) or parse(title) == parsed:
                return True
        return False
