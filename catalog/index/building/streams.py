"""Turns the chunks of each shard into forms. Only a chunk that no earlier shard had is tokenized.

A form is a word as it was written, with its punctuation.
So "(part-of-speech)" is the forms "(part-", "of-" and "speech)".
"""

from array import array
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np

from catalog.analysis.words import MAX_WORD_LENGTH, tokens, words
from catalog.index.building.chunks import Chunked
from catalog.index.segment import BREAK
from catalog.support.arrays import Ints, offsets, spans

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
    """Numbers forms and words in the order in which it meets them.

    A form may have several numbers: "C++" is a whole chunk, a piece of "C/C++", and a piece of
    "C++11" that is only the word "c".
    """

    def __init__(self) -> None:
        self.forms, self.word_of_form = [""], array("i", [BREAK])
        self.words = {"": BREAK}
        self._chunk_numbers = {"": BREAK}
        self._piece_forms: dict[tuple[str, str], int] = {}
        self._forms_of_chunks = array("i", [BREAK])
        self._chunk_starts = array("i", [0, 1])
        """Chunk c is `_forms_of_chunks[_chunk_starts[c]:_chunk_starts[c + 1]]`."""

    def streams(self, text: Chunked) -> dict[str, Stream]:
        chunks = text.chunks.split(" ")
        numbers = np.fromiter(map(self._chunk_numbers.get, chunks, repeat(-1)), np.int32)
        is_new = numbers < 0
        numbers[is_new] = list(map(self._learn, compress(chunks, is_new.tolist())))
        starts = np.asarray(self._chunk_starts)
        firsts, sizes = starts[numbers], starts[numbers + 1] - starts[numbers]
        return {
            name: self._stream(firsts.take(own), sizes.take(own), text.value_counts[name])
            for name, own in text.numbers.items()
        }

    def _learn(self, chunk: str) -> int:
        """Returns the number that the chunk gets."""
        found = words(chunk)
        if len(found) == 1 and len(chunk) < _FORM_LENGTH:
            self._forms_of_chunks.append(self._new_form(chunk, found[0]))
        else:
            for piece in _pieces(chunk):
                if piece not in self._piece_forms:
                    self._piece_forms[piece] = self._new_form(*piece)
                self._forms_of_chunks.append(self._piece_forms[piece])
        self._chunk_starts.append(len(self._forms_of_chunks))
        return self._chunk_numbers.setdefault(chunk, len(self._chunk_numbers))

    def _new_form(self, form: str, word: str) -> int:
        self.forms.append(form)
        self.word_of_form.append(self.words.setdefault(word, len(self.words)))
        return len(self.forms) - 1

    def _stream(self, firsts: Ints, sizes: Ints, value_counts: Ints) -> Stream:
        """For each chunk of the field, `firsts` is where its forms are and `sizes` how many."""
        forms = np.asarray(self._forms_of_chunks).take(spans(firsts, sizes))
        value_starts = np.append(0, np.flatnonzero(forms == BREAK) + 1).astype(np.int32)
        starts = value_starts[offsets(value_counts)]
        pauses = offsets(sizes)[:-1][sizes == 0] - 1
        return Stream(forms, starts, np.diff(starts) - value_counts, pauses)


def _pieces(chunk: str) -> list[tuple[str, str]]:
    """Cut a chunk before each of its words but the first. Returns (form, word) pairs."""
    places = list(tokens(chunk))
    cuts = [0, *(start for _, start, _ in places[1:]), len(chunk)]
    return [
        (chunk[left:right] if right - left < _FORM_LENGTH else word, word)
        for (word, _, _), left, right in zip(places, cuts, cuts[1:], strict=False)
    ]
