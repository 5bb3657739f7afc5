"""Chooses the spelling and capitalisation of label words and phrases, as the records write them."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import regex

from catalog.analysis.words import fold, is_unspaced, words
from catalog.support.arrays import Ints, group_by_key
from catalog.topics.labels.label_text import LabelText

_SPELLINGS_READ = 60
_NEIGHBOURS = 4
_LETTERS = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*")
_INITIALS_OR_NUMERAL = regex.compile(r"[B-DF-HJ-NP-TV-XZ]+|[IVX]+|.*\d.*")
_CAPITALISED = regex.compile(r"\p{Lu}\p{Ll}")
_INITIAL_CAPITAL = regex.compile(r"\b\p{Lu}")
_OUTER_PUNCTUATION = regex.compile(r"^[^\p{L}\p{N}]+|(?:['’]s)?[^\p{L}\p{N}\p{M}+#]*$")


class SurfaceForms:
    def __init__(self, label_text: LabelText) -> None:
        self.label_text, self.segment = label_text, label_text.text.segment
        all_words = self.segment.word_of_form[label_text.forms]
        self._positions, self._starts = group_by_key(all_words, len(self.segment.words))
        # A `cache` of a method would be a cycle, and keep the text in memory after labelling.
        self._word_forms: dict[int, str] = {}

    def word(self, number: int) -> str:
        if number not in self._word_forms:
            positions = self._positions[self._starts[number] : self._starts[number + 1]]
            self._word_forms[number] = (
                self.phrase(positions, 1) if len(positions) else self.segment.words[number]
            )
        return self._word_forms[number]

    def phrase(self, positions: Ints, length: int) -> str:
        """The usual surface form of the phrase of this length that starts at these positions."""
        spelling = self._usual_spelling(positions, length)
        if not spelling.isupper():
            return spelling
        # Text that is all in capitals says nothing about case, so it is the last resort.
        if in_mixed_case := [
            position
            for position in _sample(positions).tolist()
            if not self._is_in_capital_text(position)
        ]:
            return self._usual_spelling(np.array(in_mixed_case), length)
        return self._lowered(spelling) if length > 1 else _with_a_capital(spelling)

    def sentence_case(self, name: str) -> str:
        """A heading without its first capital, unless the records always give it one."""
        if name.isupper():
            return self._lowered(name)
        first, second = [*name.split(), "", ""][:2]
        is_common = self._is_common(first) and not (first[1:].isupper() or second[:1].isupper())
        return name[0].lower() + name[1:] if is_common else name

    def _usual_spelling(self, positions: Ints, length: int) -> str:
        spellings = self._spellings(positions, length)
        uses: Counter[str] = Counter()
        for spelling, count in sorted(spellings.items()):
            # The plural, if it is at all usual, as in a heading.
            uses[_plain(spelling)] += count * (3 if _plain(spelling).endswith("s") else 1)
        wording = uses.most_common(1)[0][0]
        # Titles and headings have capitals of their own, so prose is the better guide to case.
        in_prose = self._spellings(positions[positions >= self.label_text.headings.stop], length)
        prose_variants = _variants(in_prose, wording)
        spelling = _fewest_capitals(prose_variants or _variants(spellings, wording))
        if length > 1 and not prose_variants and all(map(self._is_common, spelling.split())):
            return spelling.lower()
        return spelling

    def _is_in_capital_text(self, position: int) -> bool:
        """Whether the words around this one are in capitals too, as those of an acronym are not."""
        around = slice(max(0, position - _NEIGHBOURS), position + _NEIGHBOURS + 1)
        in_same_record = self.label_text.rows[around] == self.label_text.rows[position]
        forms = [
            self.segment.forms[form]
            for form in self.label_text.forms[around][in_same_record].tolist()
        ]
        return "".join(forms).isupper() and sum(map(str.isupper, forms)) > 1

    def _lowered(self, capitals: str) -> str:
        """In lower case if the records write each word so elsewhere, or else like a proper name."""

        def recased(word: regex.Match[str]) -> str:
            number = self.segment.words.find(fold(word[0]))
            if not number or len(word[0]) == 1 or self.word(number).isupper():
                return word[0]
            is_common = self.segment.is_stop_word[number] or self.word(number).islower()
            return word[0].lower() if is_common else word[0].capitalize()

        def with_capital(word: regex.Match[str]) -> str:
            number = self.segment.words.find(fold(word[0])) or 0
            return word[0] if self.segment.is_stop_word[number] else capitalised(word[0])

        phrase = _LETTERS.sub(recased, capitals)
        return _LETTERS.sub(with_capital, phrase) if _CAPITALISED.search(phrase) else phrase

    def _is_common(self, spelling: str) -> bool:
        """Whether the records usually write this word in lower case."""
        numbers = [self.segment.words.find(w) for w in words(_OUTER_PUNCTUATION.sub("", spelling))]
        return bool(numbers) and all(n and self.word(n).islower() for n in numbers)

    def _spellings(self, positions: Ints, length: int) -> Counter[str]:
        sample = _sample(positions)[:, None] + np.arange(length)
        spellings: Counter[str] = Counter()
        for run, count in Counter(map(tuple, self.label_text.forms[sample].tolist())).items():
            spellings[_join(self.segment.forms[form] for form in run)] += count
        return spellings


def capitalised(name: str) -> str:
    """With a first capital, unless it starts with a word like "iPhone"."""
    return name[0].upper() + name[1:] if regex.match(r"\p{Ll}+\b", name) else name


def _with_a_capital(word: str) -> str:
    """Capitalise a word that occurs only in all-capital text, since it may be a proper name."""
    return word if _INITIALS_OR_NUMERAL.fullmatch(word) else word.capitalize()


def _sample(positions: Ints) -> Ints:
    return positions[:: max(1, len(positions) // _SPELLINGS_READ)]


def _variants(spellings: Mapping[str, int], wording: str) -> dict[str, int]:
    return {spelling: n for spelling, n in spellings.items() if _plain(spelling) == wording}


def _join(forms: Iterable[str]) -> str:
    text = ""
    for form in forms:
        is_tight = not text or text[-1] in "-‐" or (is_unspaced(text[-1]) and is_unspaced(form[0]))
        text += form if is_tight else f" {form}"
    return _OUTER_PUNCTUATION.sub("", text)


def _plain(spelling: str) -> str:
    return " ".join(words(spelling))


def _fewest_capitals(variants: Mapping[str, int]) -> str:
    """The usual spelling with the fewest capitals, since sentences and titles add some."""
    usual = [spelling for spelling, n in variants.items() if 3 * n >= max(variants.values())]
    return min(usual, key=lambda s: (len(_INITIAL_CAPITAL.findall(s)), -variants[s], s))
