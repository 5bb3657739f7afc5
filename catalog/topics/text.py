"""The index's text as clustering and naming read it: which words count, and where it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from catalog.arrays import Floats, Ints, Mask, offsets, spans
from catalog.index.segment import Segment
from catalog.index.words import is_unspaced, words
from catalog.topics.acronyms import find_acronyms

_PROSE_FIELDS = ("abstract", "text", "other")
_SENTENCE_WORDS = 3
"""Content words that make a sentence long enough for its repetition to be no accident."""
_FREE_REPEATS = 2

_OPENS = regex.compile(r"^$|^[^\p{L}\p{N}]")
_CLOSES = regex.compile(r"^$|(?:[^\p{L}\p{N}\p{M}+#\-‐]|--)$")
_HYPHEN = regex.compile(r"[^-][-‐]$")
_FULL_STOP = regex.compile(r"^$|[.!?。][^\p{L}\p{N}]*$")
_BRACKET = regex.compile(r"[()]")


@dataclass(frozen=True, eq=False)
class Punctuation:
    """Each has an entry for each form. The break opens, closes and is a full stop."""

    opens: Mask
    closes: Mask
    hyphen: Mask
    full_stop: Mask
    bracket: Mask


@dataclass(frozen=True, eq=False)
class Text:
    segment: Segment
    stop_words: Sequence[str] = ()
    """The owner's own."""

    @cached_property
    def has_substance(self) -> Mask:
        """For each word, whether it is other than a number, a lone letter or the owner's."""
        segment = self.segment
        mask = np.fromiter(map(_has_substance, segment.words), bool, len(segment.words))
        for word in words(" ".join(self.stop_words)):
            mask[segment.members(segment.families(word))] = False
        return mask

    @cached_property
    def is_content(self) -> Mask:
        """For each word, whether it can carry a topic."""
        return np.where(self.segment.is_function_word, False, self.has_substance)

    @cached_property
    def punctuation(self) -> Punctuation:
        forms = list(self.segment.forms)
        marked = [number for number, form in enumerate(forms) if not form.isalnum()]
        masks = np.zeros((5, len(forms)), bool)
        patterns = _OPENS, _CLOSES, _HYPHEN, _FULL_STOP, _BRACKET
        for mask, pattern in zip(masks, patterns, strict=True):
            mask[marked] = [bool(pattern.search(forms[number])) for number in marked]
        return Punctuation(*masks)

    @cached_property
    def acronyms(self) -> dict[int, tuple[int, ...]]:
        return find_acronyms(self.segment, self.punctuation.bracket)

    def opening_places(self, field: str, docs: Ints, length: int) -> tuple[Ints, Ints]:
        """The places of each doc's first `length` forms, and how many each doc has."""
        starts = self.segment.fields[field].starts
        sizes = np.minimum(starts[docs + 1] - starts[docs], length)
        return spans(starts[docs], sizes), sizes

    def freshness(self, field: str) -> Floats:
        """For each place, 1, or less in a sentence that many records repeat.

        A rights notice in n records counts 2/n in each. It is not dropped, so that records
        made of nothing but repeated sentences still find each other.
        """
        forms = self.segment.fields[field].forms
        if field not in _PROSE_FIELDS or not len(forms):
            return np.ones(len(forms), np.float16)
        word_of_form = self.segment.word_of_form
        counted = self.is_content[word_of_form]
        codes = np.random.default_rng(0).integers(2**32, size=len(self.is_content), dtype=np.uint32)
        ends = np.flatnonzero(self.punctuation.full_stop[forms]) + 1
        lengths = np.diff(ends, prepend=0)
        firsts = offsets(lengths)[:-1]
        # Sentences are compared by their content words, so a changed date makes no difference.
        sums = np.add.reduceat((codes[word_of_form] * counted)[forms], firsts, dtype=np.uint32)
        sizes = np.add.reduceat(counted[forms], firsts, dtype=np.int32)
        keys = sizes.astype(np.int64) << 32 | sums
        _, sentences, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        weights = np.where(sizes < _SENTENCE_WORDS, 1, _FREE_REPEATS / repeats[sentences])
        return np.repeat(weights.clip(1e-4, 1).astype(np.float16), lengths)


def _has_substance(word: str) -> bool:
    if len(word) < 2:
        return is_unspaced(word)
    return not word[0].isdigit() or word in ("2d", "3d")
