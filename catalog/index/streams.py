"""Turns text into arrays of numbers, in bulk.

Text is split on white space, and only each *distinct* chunk goes through the tokenizer.
A chunk becomes one or more forms: a word as it was written, with its punctuation. So
"(part-of-speech)" is the forms "(part-", "of-" and "speech)".
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from catalog.arrays import Ints, offsets, spans
from catalog.index.words import MAX_WORD_LENGTH, tokens, words

BREAK = 0
"""The form, word and family that ends each value, so that no phrase runs into the next."""

_FORM_LENGTH = 2 * MAX_WORD_LENGTH


@dataclass(frozen=True)
class Stream:
    """One field of many records. Record d is `forms[starts[d]:starts[d + 1]]`."""

    forms: Ints
    starts: Ints
    lengths: Ints
    """Words in each record, breaks aside."""
    pauses: Ints
    """Places that are followed by free-standing punctuation, such as a dash."""


class Tokenizer:
    """Numbers forms in the order in which it meets them."""

    def __init__(self) -> None:
        self.forms = {"": BREAK}
        self.word_of_form = [""]
        self._chunks: dict[str, int] = defaultdict(count(1).__next__, {"": BREAK})
        self._forms_of_chunks = np.array([BREAK], np.int32)
        self._chunk_starts = np.array([0, 1], np.int32)

    def stream(self, records: Iterable[Sequence[str]]) -> Stream:
        """`records` gives the values of one field, record by record."""
        number_of = self._chunks.__getitem__
        numbers: list[int] = []
        ends, value_counts = [0], []
        for values in records:
            for value in values:
                numbers += map(number_of, value.split())
                numbers.append(BREAK)
            ends.append(len(numbers))
            value_counts.append(len(values))
        self._tokenize_new_chunks()

        chunks = np.array(numbers, np.int32)
        firsts = self._chunk_starts[chunks]
        sizes = self._chunk_starts[chunks + 1] - firsts
        places = offsets(sizes)
        starts = places[ends]
        return Stream(
            forms=self._forms_of_chunks[spans(firsts, sizes)],
            starts=starts,
            lengths=np.diff(starts) - np.array(value_counts, np.int32),
            pauses=places[:-1][sizes == 0] - 1,
        )

    def _tokenize_new_chunks(self) -> None:
        new = len(self._chunks) - (len(self._chunk_starts) - 1)
        if not new:
            return
        numbers, ends = [], []
        for chunk in list(islice(reversed(self._chunks), new))[::-1]:
            for form, word in _forms(chunk):
                if form not in self.forms:
                    self.forms[form] = len(self.forms)
                    self.word_of_form.append(word)
                numbers.append(self.forms[form])
            ends.append(len(numbers))
        known = len(self._forms_of_chunks)
        self._chunk_starts = np.append(self._chunk_starts, np.array(ends, np.int32) + known)
        self._forms_of_chunks = np.append(self._forms_of_chunks, np.array(numbers, np.int32))


def _forms(chunk: str) -> list[tuple[str, str]]:
    """Cut a chunk before each of its words but the first. Returns (form, word) pairs."""
    found = words(chunk)
    if len(found) < 2 and len(chunk) < _FORM_LENGTH:
        return [(chunk, word) for word in found]
    places = list(tokens(chunk))
    cuts = [0, *(start for _, start, _ in places[1:]), len(chunk)]
    return [
        (chunk[left:right] if right - left < _FORM_LENGTH else word, word)
        for (word, _, _), left, right in zip(places, cuts, cuts[1:], strict=False)
    ]
