"""Spells words and phrases as the records do."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
import regex

from catalog.arrays import Ints, grouped
from catalog.index.words import is_unspaced, words
from catalog.topics.naming.passage import Passage

_SPELLINGS_READ = 60
_OUTER_PUNCTUATION = regex.compile(r"^[^\p{L}\p{N}]+|(?:['’]s)?[^\p{L}\p{N}\p{M}+#]*$")


class Speller:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.segment = passage, passage.text.segment
        all_words = self.segment.word_of_form[passage.forms]
        self._places, self._starts = grouped(all_words, len(self.segment.words))
        self.word = cache(self._word)

    def phrase(self, places: Ints, length: int) -> str:
        """The natural spelling of the phrase of this length that starts at these places."""
        # Titles and headings have capitals of their own, so prose is the better witness.
        in_prose = places[places >= self.passage.headings.stop]
        places = in_prose if len(in_prose) * 10 > len(places) else places
        sample = places[:: max(1, len(places) // _SPELLINGS_READ), None] + np.arange(length)
        spellings: Counter[str] = Counter()
        for run, count in Counter(map(tuple, self.passage.forms[sample].tolist())).items():
            spellings[_join(self.segment.forms[form] for form in run)] += count
        return _natural(spellings)

    def in_a_sentence(self, name: str) -> str:
        """A heading without its first capital, unless the records always give it one."""
        first, _, rest = name.partition(" ")
        number = self.segment.words.find("".join(words(first)[:1]))
        is_common = (
            number and first.istitle() and rest == rest.lower() and self.word(number).islower()
        )
        return name[0].lower() + name[1:] if is_common else name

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


def _natural(spellings: Counter[str]) -> str:
    """The plural if it is at all usual, as in a heading, and no capitals that it can do without."""
    by_words: dict[str, Counter[str]] = {}
    for spelling, count in sorted(spellings.items()):
        by_words.setdefault(" ".join(words(spelling)), Counter())[spelling] = count
    chosen = max(by_words, key=lambda key: by_words[key].total() * (2 if key.endswith("s") else 1))
    variants = by_words[chosen]
    usual = [spelling for spelling, count in variants.items() if count * 4 >= variants.total()]
    capitals = {spelling: sum(map(str.isupper, spelling)) for spelling in usual or variants}
    return min(capitals, key=lambda spelling: (capitals[spelling], -variants[spelling]))
