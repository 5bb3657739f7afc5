"""Gives less weight to boilerplate: the sentences that many records repeat.

A rights notice in n records weighs 2/n in each. It is not dropped, so that records made of nothing
but repeated sentences still find each other.
"""

from dataclasses import dataclass

import numpy as np

from catalog.index.segment import FieldIndex
from catalog.parallel import map_in_threads
from catalog.support.arrays import Floats, Ints, Mask, concatenated_ranges, offsets, row_batches

_SENTENCE_WORDS = 3
"""Content words that make a sentence long enough for its repetition to be no accident."""
_FREE_REPEATS = 2
_HASH_BITS = 48
_POSITIONS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Sentences:
    """The sentences of one field. Sentence s is the positions from `starts[s]` to the next."""

    field: FieldIndex
    starts: Ints
    weights: Floats

    @staticmethod
    def unweighted(field: FieldIndex) -> "Sentences":
        """Each doc as one sentence of weight 1, for a field in which repetition is normal."""
        return Sentences(field, field.starts, np.ones(len(field.lengths), np.float16))

    @staticmethod
    def of(field: FieldIndex, content: Ints, full_stop: Mask) -> "Sentences":
        """For each form, `content` is its word if that can carry a topic, or else 0."""
        codes = np.random.default_rng(0).integers(2**32, size=content.max() + 1, dtype=np.uint64)
        # Summed over a sentence, the low bits hash its content words and the others count
        # them, so a changed date makes no difference.
        form_keys = np.where(content > 0, (1 << _HASH_BITS) | codes[content], 0)

        def read(docs: range) -> tuple[Ints, Ints]:
            forms = field.forms[field.starts[docs.start] : field.starts[docs.stop]]
            lengths = np.diff(np.flatnonzero(full_stop.take(forms)), prepend=-1)
            return lengths, np.add.reduceat(form_keys.take(forms), offsets(lengths)[:-1])

        blocks = list(map_in_threads(read, row_batches(field.starts, _POSITIONS_AT_ONCE)))
        lengths, keys = map(np.concatenate, zip(*blocks, strict=True))
        _, key_ids, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        weights = np.where(
            keys >> _HASH_BITS < _SENTENCE_WORDS, 1, _FREE_REPEATS / repeats[key_ids]
        )
        return Sentences(field, offsets(lengths), weights.clip(1e-4, 1).astype(np.float16))

    def opening_weights(self, docs: Ints, sizes: Ints) -> Floats:
        """The weight at each of the docs' first `sizes` positions."""
        ends = self.field.starts[docs] + sizes
        firsts = self.starts.searchsorted(self.field.starts[docs])
        counts = self.starts.searchsorted(ends) - firsts
        sentences = concatenated_ranges(firsts, counts)
        stops = np.minimum(self.starts[sentences + 1], np.repeat(ends, counts))
        return np.repeat(self.weights[sentences], stops - self.starts[sentences])
