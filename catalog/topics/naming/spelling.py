"""Spells words and phrases as the records do."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import regex

from catalog.arrays import Ints, grouped
from catalog.index.words import is_unspaced, words
from catalog.topics.naming.passage import Passage

_SPELLINGS_READ = 60
_INITIAL_CAPITAL = regex.compile(r"\b\p{Lu}")
_OUTER_PUNCTUATION = regex.compile(r"^[^\p{L}\p{N}]+|(?:['’]s)?[^\p{L}\p{N}\p{M}+#]*$")


class Speller:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.segment = passage, passage.text.segment
        all_words = self.segment.word_of_form[passage.forms]
        self._places, self._starts = grouped(all_words, len(self.segment.words))
        self.word = cache(self._word)

    def phrase(self, places: Ints, length: int) -> str:
        """The natural spelling of the phrase of this length that starts at these places."""
        spellings = self._spellings(places, length)
        uses: Counter[str] = Counter()
        for spelling, count in sorted(spellings.items()):
            # The plural, if it is at all usual, as in a heading.
            uses[_plain(spelling)] += count * (3 if _plain(spelling).endswith("s") else 1)
        wording = uses.most_common(1)[0][0]
        # Titles and headings have capitals of their own, so prose is the better witness of case.
        in_prose = self._spellings(places[places >= self.passage.headings.stop], length)
        variants = [
            {s: n for s, n in c.items() if _plain(s) == wording} for c in (in_prose, spellings)
        ]
        spelling = _fewest_capitals(variants[0] or variants[1])
        if length > 1 and not variants[0] and all(map(self._is_common, spelling.split())):
            return spelling.lower()
        return spelling

    def in_a_sentence(self, name: str) -> str:
        """A heading without its first capital, unless the records always give it one."""
        first, second = [*name.split(), "", ""][:2]
        is_common = self._is_common(first) and not second[:1].isupper()
        return name[0].lower() + name[1:] if is_common else name

    def _is_common(self, spelling: str) -> bool:
        """Whether the records usually write this word in lower case."""
        numbers = [self.segment.words.find(w) for w in words(_OUTER_PUNCTUATION.sub("", spelling))]
        return bool(numbers) and all(n and self.word(n).islower() for n in numbers)

    def _spellings(self, places: Ints, length: int) -> Counter[str]:
        sample = places[:: max(1, len(places) // _SPELLINGS_READ), None] + np.arange(length)
        spellings: Counter[str] = Counter()
        for run, count in Counter(map(tuple, self.passage.forms[sample].tolist())).items():
            spellings[_join(self.segment.forms[form] for form in run)] += count
        return spellings

    def _word(self, number: int) -> str:
        places = self._places[self._starts[number] : self._starts[number + 1]]
        return self.phrase(places, 1) if len(places) else self.segment.words[number]


def capitalised(name: str) -> str:
    """With a first capital, unless it starts with a word like "iPhone"."""
    return name[0].upper() + name[1:] if regex.match(r"\p{Ll}+\b", name) else name


def _join(forms: Iterable[str]) -> str:
    text = ""
    for form in forms:
        is_tight = not text or text[-1] in "-‐" or (is_unspaced(text[-1]) and is_unspaced(form[0]))
        text += form if is_tight else f" {form}"
    return _OUTER_PUNCTUATION.sub("", text)


def _plain(spelling: str) -> str:
    return " ".join(words(spelling))


def _fewest_capitals(variants: Mapping[str, int]) -> str:
    """Of the usual spellings. A word has a capital at the start of a sentence, or in a title."""
    usual = [spelling for spelling, n in variants.items() if 3 * n >= max(variants.values())]
    return min(usual, key=lambda s: (len(_INITIAL_CAPITAL.findall(s)), -variants[s], s))
