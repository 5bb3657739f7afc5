"""`SegmentText`: a segment's content words, punctuation, acronyms and sentences, for clustering."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from catalog.analysis.words import is_unspaced, words
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.index.segment import FieldIndex, Segment
from catalog.support.arrays import Ints, Mask, concatenated_ranges, locate
from catalog.topics.features.acronyms import find_acronyms
from catalog.topics.features.sentences import Sentences

_HEADINGS = ("title", "subject")
_PROSE = tuple(name for name in TOPIC_WEIGHTS if name not in _HEADINGS)

_OPENS = regex.compile(r"^$|^[^\p{L}\p{N}]")
_CLOSES = regex.compile(r"^$|(?:[^\p{L}\p{N}\p{M}+#\-‐]|--)$")
_HYPHEN = regex.compile(r"[^-][-‐]$")
_FULL_STOP = regex.compile(r"^$|[.!?。][^\p{L}\p{N}]*$")
_BRACKET = regex.compile(r"[()]")


@dataclass(frozen=True, eq=False)
class Punctuation:
    """Masks by surface form: whether it starts or ends with punctuation, and of which kind.

    The `BREAK` form, which ends each value, opens, closes and is a full stop.
    """

    opens: Mask
    closes: Mask
    hyphen: Mask
    full_stop: Mask
    bracket: Mask


@dataclass(frozen=True, eq=False)
class SegmentText:
    segment: Segment
    stop_words: Sequence[str] = ()
    """The extra stop words from the settings."""

    @cached_property
    def is_meaningful(self) -> Mask:
        """For each word, whether it is not a number, a lone letter or an extra stop word."""
        segment = self.segment
        mask = np.fromiter(map(_is_meaningful, segment.words), bool, len(segment.words))
        for word in words(" ".join(self.stop_words)):
            mask[segment.words_with_stems(segment.stem_ids(word))] = False
        return mask

    @cached_property
    def is_content(self) -> Mask:
        """For each word, whether it can carry a topic: it is meaningful, and no stop word."""
        return np.where(self.segment.is_stop_word, False, self.is_meaningful)

    @cached_property
    def punctuation(self) -> Punctuation:
        forms = list(self.segment.forms)
        punctuated = [number for number, form in enumerate(forms) if not form.isalnum()]
        masks = np.zeros((5, len(forms)), bool)
        patterns = _OPENS, _CLOSES, _HYPHEN, _FULL_STOP, _BRACKET
        for mask, pattern in zip(masks, patterns, strict=True):
            mask[punctuated] = [bool(pattern.search(forms[number])) for number in punctuated]
        return Punctuation(*masks)

    @cached_property
    def acronyms(self) -> dict[int, tuple[int, ...]]:
        return find_acronyms(self.segment, self.punctuation.bracket)

    def opening_positions(self, field: str, docs: Ints, length: int) -> tuple[Ints, Ints]:
        """The positions of each doc's first `length` forms, and how many each doc has."""
        starts = self.segment.fields[field].starts
        sizes = np.minimum(starts[docs + 1] - starts[docs], length)
        return concatenated_ranges(starts[docs], sizes), sizes

    @cached_property
    def sentences(self) -> dict[str, Sentences]:
        """The weighted sentences of each field that is used for clustering."""
        fields, word_of_form = self.segment.fields, self.segment.word_of_form
        content = word_of_form * self.is_content[word_of_form]
        full_stop = self.punctuation.full_stop
        return {
            **{name: Sentences.unweighted(fields[name]) for name in _HEADINGS},
            **{name: Sentences.of(fields[name], content, full_stop) for name in _PROSE},
        }


def is_joined(segment: Segment, field: FieldIndex, positions: range) -> bool:
    """Whether the words at these positions have no punctuation between them but hyphens."""
    forms = [segment.forms[form] for form in field.forms[positions.start : positions.stop].tolist()]
    return not (
        any(map(_CLOSES.search, forms[:-1]))
        or any(map(_OPENS.search, forms[1:]))
        or locate(
            field.punctuation_positions, np.array(positions[:-1], field.punctuation_positions.dtype)
        )[0].any()
    )


def _is_meaningful(word: str) -> bool:
    if len(word) < 2:
        return is_unspaced(word)
    return not word[0].isdigit() or word in ("2d", "3d")
