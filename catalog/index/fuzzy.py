"""Fuzzy matching: finds the words of a vocabulary within a few edits of a given word."""

from collections.abc import Callable

import numpy as np

from catalog.support.arrays import Ints
from catalog.support.strings import Strings

Distance = Callable[[str, str], int]


class FuzzyMatcher:
    """Filters words by their sets of letters before computing any edit distance.

    An edit adds at most one letter and removes at most one, which rules out nearly all words.
    Whoosh's automaton finds the same words, but walks the vocabulary in Python.
    """

    def __init__(self, words: Strings) -> None:
        self.words = words
        self.letters, self.lengths = _letters_and_lengths(words.data, words.offsets)

    def within(self, word: str, edits: int, distance: Distance) -> dict[int, int]:
        """Map the number of each word within `edits` of this one to its distance."""
        data = np.frombuffer(word.encode(), np.uint8)
        (letters,), (length,) = _letters_and_lengths(data, np.array([0, len(data)]))
        candidates = np.flatnonzero(np.bitwise_count(letters & ~self.letters) <= edits)
        candidates = candidates[np.bitwise_count(self.letters[candidates] & ~letters) <= edits]
        candidates = candidates[np.abs(self.lengths[candidates] - length) <= edits]
        distances = ((n, distance(word, self.words[n])) for n in candidates.tolist() if n)
        return {number: found for number, found in distances if found <= edits}


def _letters_and_lengths(data: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    """For each word of UTF-8 bytes, a set of 32 bits for its letters, and how many it has."""
    # A character is known by its last byte, which is the one that no continuation follows.
    is_last = np.append(data[1:] & 0xC0 != 0x80, [True, False])[: len(data) + 1]
    bits = np.append(np.uint32(1) << (data & 31), np.uint32(0)) * is_last
    starts = offsets[:-1]
    return np.bitwise_or.reduceat(bits, starts), np.add.reduceat(is_last, starts, dtype=np.int16)
