"""Draws label candidates from running text: whole phrases of one to four words.

There is no tagger, since the text may be in any language. A noun phrase shows itself by where
it stands: it often ends a clause or a title, which adjectives, verbs and fragments seldom do.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catalog.analysis.words import is_unspaced
from catalog.index.segment import BREAK, Segment
from catalog.support.arrays import Floats, Ints, Mask, group_by_key
from catalog.topics.labels.candidates import LabelCandidates, incidence
from catalog.topics.labels.label_text import LabelText
from catalog.topics.labels.surface_forms import SurfaceForms

_BY_LENGTH = {1: 0.7, 2: 1.0, 3: 1.0, 4: 0.9}
_AS_A_HEADING = 1.1
"""The quality of a phrase that cataloguers also use as a main heading."""
_MENTION = 0.45
"""What it is worth that a record has the phrase in its prose, but not in its title or headings."""
_FOREIGN = 0.6
_RARE_NEIGHBOUR_SHARE = 1 / 3
_VAGUE = 0.3
_VAGUE_WORDS = """
    account age analysis application approach article aspect book case century chapter collection
    concept day domain edition effect example experiment factor form framework introduction issue
    kind level man method model note number overview paper part people problem process project
    question report research result role section series set study subject system task technique
    text theme thing time topic type use volume way work world year
    co corp dr inc ltd mr mrs st vol
"""
"""Nouns and abbreviations that go with any subject, and so name none by themselves."""
_INNER_STOP_WORDS = ("of", "and", "to", "de", "et", "und", "y", "di", "du", "der")
"""The stop words that a label may have inside it."""
_AFTER_A_NOUN = ("of", "and", "in", "for", "with", "from", "is", "are", "de", "et", "und", "via")


@dataclass(frozen=True, eq=False)
class _PhraseBoundaries:
    """For each position, whether a phrase that starts or ends there looks whole."""

    starts: Mask
    ends: Mask
    starts_heading: Mask
    ends_heading: Mask
    is_unspaced: Mask
    """In a script without spaces, where punctuation marks only a few of the boundaries."""


def phrase_candidates(
    label_text: LabelText, surface_forms: SurfaceForms, row_count: int
) -> Iterator[LabelCandidates]:
    """One set for each length. A phrase is looked for only where its shorter start recurs."""
    segment = label_text.text.segment
    words = segment.word_of_form[label_text.forms]
    content = label_text.text.is_content[words] & ~label_text.is_boilerplate
    in_headings = slice(label_text.headings.start, label_text.headings.stop)
    # In "Mars (Planet)", the brackets only say which Mars.
    content[in_headings] &= ~label_text.text.punctuation.bracket[label_text.forms[in_headings]]
    singular = _singulars(segment)[words]
    may_follow = np.append(content | _word_mask(segment, _INNER_STOP_WORDS)[words], False)
    boundaries = _boundaries(label_text, words, content)
    fewest = 1 if row_count < 20 else 2 if row_count < 5000 else 3

    positions: Ints = np.flatnonzero(content).astype(np.int32)
    keys = singular[positions].astype(np.int64)
    for length in _BY_LENGTH:
        positions, phrases = _recurring(positions, keys, fewest)
        last = positions + (length - 1)
        whole = content[last]
        found = _PhraseOccurrences(label_text, positions[whole], phrases[whole], length)
        quality = found.quality(boundaries) * _language_weight(
            segment, words[found.first_positions()]
        )
        if length == 1:
            quality *= _single_word_weight(segment, singular[found.first_positions()])
        yield found.candidates(quality, boundaries, surface_forms, row_count)

        goes_on = label_text.joined[last] & may_follow[last + 1]
        positions = positions[goes_on]
        keys = phrases[goes_on].astype(np.int64) * len(segment.words) + singular[positions + length]


def _boundaries(label_text: LabelText, words: Ints, content: Mask) -> _PhraseBoundaries:
    text = label_text.text
    hyphenated = label_text.joined & text.punctuation.hyphen[label_text.forms]
    before_a_link = np.roll(_word_mask(text.segment, _AFTER_A_NOUN)[words], -1)
    in_headings = np.zeros(len(words), bool)
    in_headings[label_text.headings.start : label_text.headings.stop] = True
    return _PhraseBoundaries(
        starts=np.roll(~label_text.joined | (~content & ~hyphenated), 1),
        ends=(~label_text.joined | before_a_link) & ~hyphenated,
        starts_heading=in_headings & np.roll(words == BREAK, 1),
        ends_heading=~label_text.joined & ~text.punctuation.closes[label_text.forms],
        is_unspaced=_unspaced(text.segment)[words],
    )


def _unspaced(segment: Segment) -> Mask:
    mask = np.zeros(len(segment.words), bool)
    beyond_ascii = range(segment.words.position("\x80"), len(mask))
    mask[beyond_ascii.start :] = [is_unspaced(segment.words[word]) for word in beyond_ascii]
    return mask


class _PhraseOccurrences:
    """Where each phrase of one length starts."""

    def __init__(self, label_text: LabelText, positions: Ints, phrases: Ints, length: int) -> None:
        present = np.bincount(phrases) > 0
        self.phrases = (np.cumsum(present, dtype=np.int32) - 1)[phrases]
        self.count = int(present.sum())
        self.label_text, self.positions, self.length = label_text, positions, length
        order, self.starts = group_by_key(self.phrases, self.count)
        self.by_phrase = positions[order]

    def first_positions(self) -> Ints:
        return self.by_phrase[self.starts[:-1]]

    def share(self, condition: Mask) -> Floats:
        """For each phrase, the share of its occurrences that meet the condition."""
        return np.bincount(self.phrases[condition], minlength=self.count) / (
            np.diff(self.starts) + 0.5
        )

    def quality(self, boundaries: _PhraseBoundaries) -> Floats:
        first, last = self.positions, self.positions + (self.length - 1)
        unspaced = boundaries.is_unspaced[first]
        free_before = self._has_rare_neighbour(unspaced, -1)
        free_after = self._has_rare_neighbour(unspaced, self.length)
        starts = _ramp(self.share(boundaries.starts[first] | free_before), 0.35)
        ends = _ramp(self.share(boundaries.ends[last] | free_after), 0.4)
        stops = _ramp(self.share(~self.label_text.joined[last] | free_after), 0.1)
        # Authors and cataloguers put what a work is about in its title and headings.
        titled = _ramp(self.share(first < self.label_text.headings.stop), 0.15)
        heading = _ramp(
            self.share(boundaries.starts_heading[first] & boundaries.ends_heading[last]), 0.015
        )
        score = _BY_LENGTH[self.length] * starts * ends * stops**0.5 * (0.45 + 0.55 * titled)
        return np.asarray(np.maximum(score, _AS_A_HEADING * heading))

    def _has_rare_neighbour(self, asked: Mask, step: int) -> Mask:
        """For the occurrences `asked`, whether the phrase usually has another word `step` away.

        Without spaces, that is the sign of a word boundary (accessor variety: Feng et al., 2004).
        """
        phrases = self.phrases[asked]
        forms = self.label_text.forms.take(self.positions[asked] + step, mode="clip")
        neighbours = self.label_text.text.segment.word_of_form[forms]
        pairs = phrases.astype(np.int64) << 32 | neighbours
        _, pair_of, together = np.unique(pairs, return_inverse=True, return_counts=True)
        is_rare = np.zeros(len(asked), bool)
        is_rare[asked] = together[pair_of] <= _RARE_NEIGHBOUR_SHARE * np.diff(self.starts)[phrases]
        return is_rare

    def candidates(
        self,
        quality: Floats,
        boundaries: _PhraseBoundaries,
        surface_forms: SurfaceForms,
        row_count: int,
    ) -> LabelCandidates:
        positions, starts, length = self.by_phrase, self.starts, self.length

        def form_of(phrase: int) -> str:
            found = positions[starts[phrase] : starts[phrase + 1]]
            whole = found[boundaries.ends[found + (length - 1)]]
            return surface_forms.phrase(whole if len(whole) else found, length)

        rows, shape = self.label_text.rows[self.positions], (self.count, row_count)
        in_head = self.positions < self.label_text.headings.stop
        anywhere = incidence(self.phrases, rows, shape)
        in_title_or_heading = incidence(self.phrases[in_head], rows[in_head], shape)
        return LabelCandidates(
            _MENTION * anywhere + (1 - _MENTION) * in_title_or_heading, quality, form_of
        )


def _ramp(share: Floats, full: float) -> Floats:
    return (share / full).clip(0.01, 1)


def _recurring(positions: Ints, keys: Ints, fewest: int) -> tuple[Ints, Ints]:
    """The positions whose key occurs often enough, and a small number for each one's key."""
    if keys.max(initial=0) > 4 * len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    often = np.bincount(keys)[keys] >= fewest
    return positions[often], keys[often].astype(np.int32)


def _word_mask(segment: Segment, listed: tuple[str, ...]) -> Mask:
    mask = np.zeros(len(segment.words), bool)
    mask[[number for word in listed if (number := segment.words.find(word))]] = True
    return mask


def _singulars(segment: Segment) -> Ints:
    """Each word, or its singular. A stem would be too coarse: "universe" is not "university"."""
    numbers = {word: number for number, word in enumerate(segment.words)}
    stem_ids = segment.stem_of_word.tolist()
    singulars = np.arange(len(numbers), dtype=np.int32)
    for word, number in numbers.items():
        if word.endswith("s") and not word.endswith("ics"):
            for guess in (word[:-1], word[:-2] if word.endswith("es") else "", word[:-3] + "y"):
                if guess in numbers and stem_ids[numbers[guess]] == stem_ids[number]:
                    singulars[number] = numbers[guess]
                    break
    return singulars


def _language_weight(segment: Segment, words: Ints) -> Floats:
    """Less for a word that is not in the catalog's main language."""
    main = segment.languages.index(segment.statistics.language)
    return np.where(segment.language_of_word[words] == main, 1, _FOREIGN)


def _single_word_weight(segment: Segment, words: Ints) -> Floats:
    """Less for a vague word, and for one character of a script without spaces."""
    vague = set(_VAGUE_WORDS.split())
    folded = map(segment.words.__getitem__, words.tolist())
    return np.array([_VAGUE if word in vague or is_unspaced(word) else 1.0 for word in folded])
