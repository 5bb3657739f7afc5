"""The index's text as clustering and naming read it: which words count, and where it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from catalog.analysis.words import is_unspaced, words
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.index.segment import FieldIndex, Segment
from catalog.support.arrays import Ints, Mask, locate, spans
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
            mask[segment.words_with_stems(segment.stem_ids(word))] = False
        return mask

    @cached_property
    def is_content(self) -> Mask:
        """For each word, whether it can carry a topic."""
        return np.where(self.segment.is_stop_word, False, self.has_substance)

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

    def opening_positions(self, field: str, docs: Ints, length: int) -> tuple[Ints, Ints]:
        """The places of each doc's first `length` forms, and how many each doc has."""
        starts = self.segment.fields[field].starts
        sizes = np.minimum(starts[docs + 1] - starts[docs], length)
        return spans(starts[docs], sizes), sizes

    @cached_property
    def sentences(self) -> dict[str, Sentences]:
        """Those of each field that says what a record is about."""
        fields, word_of_form = self.segment.fields, self.segment.word_of_form
        content = word_of_form * self.is_content[word_of_form]
        full_stop = self.punctuation.full_stop
        return {
            **{name: Sentences.unweighted(fields[name]) for name in _HEADINGS},
            **{name: Sentences.of(fields[name], content, full_stop) for name in _PROSE},
        }


def is_joined(segment: Segment, field: FieldIndex, places: range) -> bool:
    """Whether the words at these places have no punctuation between them but hyphens."""
    forms = [segment.forms[form] for form in field.forms[places.start : places.stop].tolist()]
    return not (
        any(map(_CLOSES.search, forms[:-1]))
        or any(map(_OPENS.search, forms[1:]))
        or locate(field.pauses, np.array(places[:-1], field.pauses.dtype))[0].any()
    )


def _has_substance(word: str) -> bool:
    if len(word) < 2:
        return is_unspaced(word)
    return not word[0].isdigit() or word in ("2d", "3d")
