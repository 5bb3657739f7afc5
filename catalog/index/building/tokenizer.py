"""Tokenizes shards in bulk into streams of form numbers, analysing each distinct chunk once.

A chunk is the text between two spaces, and a form is one token as written, with its punctuation.
So the chunk "(part-of-speech)" is the forms "(part-", "of-" and "speech)".
"""

from array import array
from dataclasses import dataclass
from itertools import compress, repeat

import numpy as np

from catalog.analysis.words import MAX_WORD_LENGTH, tokens, words
from catalog.index.building.chunks import ChunkedText
from catalog.index.segment import BREAK
from catalog.support.arrays import Ints, concatenated_ranges, offsets

_MAX_FORM_LENGTH = 2 * MAX_WORD_LENGTH


@dataclass(frozen=True)
class TokenStream:
    """One field of many records. Record d is `forms[starts[d]:starts[d + 1]]`."""

    forms: Ints
    starts: Ints
    lengths: Ints
    """Words in each record, breaks aside."""
    punctuation_positions: Ints
    """The positions that are followed by free-standing punctuation, such as a dash."""


class BulkTokenizer:
    """Numbers forms and words in the order in which it meets them.

    A form may have several numbers: "C++" is a whole chunk, a part of "C/C++", and a part of
    "C++11" that is only the word "c".
    """

    def __init__(self) -> None:
        self.forms, self.word_of_form = [""], array("i", [BREAK])
        self.words = {"": BREAK}
        self._chunk_numbers = {"": BREAK}
        self._form_numbers: dict[tuple[str, str], int] = {}
        self._forms_of_chunks = array("i", [BREAK])
        self._chunk_starts = array("i", [0, 1])
        """Chunk c is `_forms_of_chunks[_chunk_starts[c]:_chunk_starts[c + 1]]`."""

    def streams(self, text: ChunkedText) -> dict[str, TokenStream]:
        chunks = text.chunks.split(" ")
        numbers = np.fromiter(map(self._chunk_numbers.get, chunks, repeat(-1)), np.int32)
        is_new = numbers < 0
        numbers[is_new] = list(map(self._add_chunk, compress(chunks, is_new.tolist())))
        starts = np.asarray(self._chunk_starts)
        firsts, sizes = starts[numbers], starts[numbers + 1] - starts[numbers]
        return {
            name: self._stream(firsts.take(ids), sizes.take(ids), text.value_counts[name])
            for name, ids in text.numbers.items()
        }

    def _add_chunk(self, chunk: str) -> int:
        """Tokenize a new chunk, and return the number that it gets."""
        found = words(chunk)
        if len(found) == 1 and len(chunk) < _MAX_FORM_LENGTH:
            self._forms_of_chunks.append(self._new_form(chunk, found[0]))
        else:
            for pair in _split_chunk(chunk):
                if pair not in self._form_numbers:
                    self._form_numbers[pair] = self._new_form(*pair)
                self._forms_of_chunks.append(self._form_numbers[pair])
        self._chunk_starts.append(len(self._forms_of_chunks))
        return self._chunk_numbers.setdefault(chunk, len(self._chunk_numbers))

    def _new_form(self, form: str, word: str) -> int:
        self.forms.append(form)
        self.word_of_form.append(self.words.setdefault(word, len(self.words)))
        return len(self.forms) - 1

    def _stream(self, firsts: Ints, sizes: Ints, value_counts: Ints) -> TokenStream:
        """For each chunk of the field, `firsts` is where its forms are and `sizes` how many."""
        forms = np.asarray(self._forms_of_chunks).take(concatenated_ranges(firsts, sizes))
        value_starts = np.append(0, np.flatnonzero(forms == BREAK) + 1).astype(np.int32)
        starts = value_starts[offsets(value_counts)]
        punctuation_positions = offsets(sizes)[:-1][sizes == 0] - 1
        return TokenStream(forms, starts, np.diff(starts) - value_counts, punctuation_positions)


def _split_chunk(chunk: str) -> list[tuple[str, str]]:
    """Cut a chunk before each of its words but the first. Returns (form, word) pairs."""
    found = list(tokens(chunk))
    cuts = [0, *(start for _, start, _ in found[1:]), len(chunk)]
    return [
        (chunk[left:right] if right - left < _MAX_FORM_LENGTH else word, word)
        for (word, _, _), left, right in zip(found, cuts, cuts[1:], strict=False)
    ]
