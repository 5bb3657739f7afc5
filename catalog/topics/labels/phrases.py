"""Names drawn from running text: whole phrases of one to four words.

There is no tagger, since the text may be in any language. A noun phrase shows itself by where
it stands: it often ends a clause or a title, which adjectives, verbs and fragments seldom do.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catalog.analysis.words import is_unspaced
from catalog.index.segment import BREAK, Segment
from catalog.support.arrays import Floats, Ints, Mask, grouped
from catalog.topics.labels.candidates import Candidates, incidence
from catalog.topics.labels.passage import Passage
from catalog.topics.labels.surface_forms import Speller

_BY_LENGTH = {1: 0.7, 2: 1.0, 3: 1.0, 4: 0.9}
_AS_A_HEADING = 1.1
"""The quality of a phrase that cataloguers also use as a main heading."""
_MENTION = 0.45
"""What it is worth that a record has the phrase in its prose, but not in its title or headings."""
_FOREIGN = 0.6
_LOOSE = 1 / 3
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
_LINKS = ("of", "and", "to", "de", "et", "und", "y", "di", "du", "der")
"""The function words that a name may have inside it."""
_AFTER_A_NOUN = ("of", "and", "in", "for", "with", "from", "is", "are", "de", "et", "und", "via")


@dataclass(frozen=True, eq=False)
class _Edges:
    """For each place, whether a phrase that starts or ends there looks whole."""

    starts: Mask
    ends: Mask
    starts_heading: Mask
    ends_heading: Mask
    is_unspaced: Mask
    """In a script without spaces, where punctuation marks only a few of the edges."""


def phrase_candidates(passage: Passage, speller: Speller, row_count: int) -> Iterator[Candidates]:
    """One set for each length. A phrase is looked for only where its shorter start recurs."""
    segment = passage.text.segment
    words = segment.word_of_form[passage.forms]
    content = passage.text.is_content[words] & ~passage.is_stale
    in_headings = slice(passage.headings.start, passage.headings.stop)
    # In "Mars (Planet)", the brackets only say which Mars.
    content[in_headings] &= ~passage.text.punctuation.bracket[passage.forms[in_headings]]
    singular = _singulars(segment)[words]
    may_follow = np.append(content | _among(segment, _LINKS)[words], False)
    edges = _edges(passage, words, content)
    fewest = 1 if row_count < 20 else 2 if row_count < 5000 else 3

    places: Ints = np.flatnonzero(content).astype(np.int32)
    keys = singular[places].astype(np.int64)
    for length in _BY_LENGTH:
        places, phrases = _recurring(places, keys, fewest)
        last = places + (length - 1)
        whole = content[last]
        found = _Occurrences(passage, places[whole], phrases[whole], length)
        quality = found.quality(edges) * _readability(segment, words[found.first_places()])
        if length == 1:
            quality *= _stands_alone(segment, singular[found.first_places()])
        yield found.candidates(quality, edges, speller, row_count)

        goes_on = passage.joined[last] & may_follow[last + 1]
        places = places[goes_on]
        keys = phrases[goes_on].astype(np.int64) * len(segment.words) + singular[places + length]


def _edges(passage: Passage, words: Ints, content: Mask) -> _Edges:
    text = passage.text
    hyphenated = passage.joined & text.punctuation.hyphen[passage.forms]
    before_a_link = np.roll(_among(text.segment, _AFTER_A_NOUN)[words], -1)
    in_headings = np.zeros(len(words), bool)
    in_headings[passage.headings.start : passage.headings.stop] = True
    return _Edges(
        starts=np.roll(~passage.joined | (~content & ~hyphenated), 1),
        ends=(~passage.joined | before_a_link) & ~hyphenated,
        starts_heading=in_headings & np.roll(words == BREAK, 1),
        ends_heading=~passage.joined & ~text.punctuation.closes[passage.forms],
        is_unspaced=_unspaced(text.segment)[words],
    )


def _unspaced(segment: Segment) -> Mask:
    mask = np.zeros(len(segment.words), bool)
    beyond_ascii = range(segment.words.position("\x80"), len(mask))
    mask[beyond_ascii.start :] = [is_unspaced(segment.words[word]) for word in beyond_ascii]
    return mask


class _Occurrences:
    """Where each phrase of one length starts."""

    def __init__(self, passage: Passage, places: Ints, phrases: Ints, length: int) -> None:
        present = np.bincount(phrases) > 0
        self.phrases = (np.cumsum(present, dtype=np.int32) - 1)[phrases]
        self.count = int(present.sum())
        self.passage, self.places, self.length = passage, places, length
        order, self.starts = grouped(self.phrases, self.count)
        self.by_phrase = places[order]

    def first_places(self) -> Ints:
        return self.by_phrase[self.starts[:-1]]

    def share(self, holds: Mask) -> Floats:
        """For each phrase, the share of its occurrences of which something holds."""
        return np.bincount(self.phrases[holds], minlength=self.count) / (np.diff(self.starts) + 0.5)

    def quality(self, edges: _Edges) -> Floats:
        first, last = self.places, self.places + (self.length - 1)
        unspaced = edges.is_unspaced[first]
        free_before = self._has_loose_neighbour(unspaced, -1)
        free_after = self._has_loose_neighbour(unspaced, self.length)
        starts = _ramp(self.share(edges.starts[first] | free_before), 0.35)
        ends = _ramp(self.share(edges.ends[last] | free_after), 0.4)
        stops = _ramp(self.share(~self.passage.joined[last] | free_after), 0.1)
        # Authors and cataloguers put what a work is about in its title and headings.
        titled = _ramp(self.share(first < self.passage.headings.stop), 0.15)
        heading = _ramp(self.share(edges.starts_heading[first] & edges.ends_heading[last]), 0.015)
        own = _BY_LENGTH[self.length] * starts * ends * stops**0.5 * (0.45 + 0.55 * titled)
        return np.asarray(np.maximum(own, _AS_A_HEADING * heading))

    def _has_loose_neighbour(self, asked: Mask, step: int) -> Mask:
        """For the occurrences `asked`, whether the phrase usually has another word `step` away.

        Without spaces, that is the sign of a word's edge (accessor variety: Feng et al., 2004).
        """
        phrases = self.phrases[asked]
        forms = self.passage.forms.take(self.places[asked] + step, mode="clip")
        neighbours = self.passage.text.segment.word_of_form[forms]
        pairs = phrases.astype(np.int64) << 32 | neighbours
        _, pair_of, together = np.unique(pairs, return_inverse=True, return_counts=True)
        is_loose = np.zeros(len(asked), bool)
        is_loose[asked] = together[pair_of] <= _LOOSE * np.diff(self.starts)[phrases]
        return is_loose

    def candidates(
        self, quality: Floats, edges: _Edges, speller: Speller, row_count: int
    ) -> Candidates:
        places, starts, length = self.by_phrase, self.starts, self.length

        def spell(phrase: int) -> str:
            own = places[starts[phrase] : starts[phrase + 1]]
            whole = own[edges.ends[own + (length - 1)]]
            return speller.phrase(whole if len(whole) else own, length)

        rows, shape = self.passage.rows[self.places], (self.count, row_count)
        in_head = self.places < self.passage.headings.stop
        anywhere = incidence(self.phrases, rows, shape)
        up_front = incidence(self.phrases[in_head], rows[in_head], shape)
        return Candidates(_MENTION * anywhere + (1 - _MENTION) * up_front, quality, spell)


def _ramp(share: Floats, full: float) -> Floats:
    return (share / full).clip(0.01, 1)


def _recurring(places: Ints, keys: Ints, fewest: int) -> tuple[Ints, Ints]:
    """The places whose key occurs often enough, and a small number for each one's key."""
    if keys.max(initial=0) > 4 * len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    often = np.bincount(keys)[keys] >= fewest
    return places[often], keys[often].astype(np.int32)


def _among(segment: Segment, listed: tuple[str, ...]) -> Mask:
    mask = np.zeros(len(segment.words), bool)
    mask[[number for word in listed if (number := segment.words.find(word))]] = True
    return mask


def _singulars(segment: Segment) -> Ints:
    """Each word, or its singular. A stem would be too coarse: "universe" is not "university"."""
    numbers = {word: number for number, word in enumerate(segment.words)}
    families = segment.stem_of_word.tolist()
    singulars = np.arange(len(numbers), dtype=np.int32)
    for word, number in numbers.items():
        if word.endswith("s") and not word.endswith("ics"):
            for guess in (word[:-1], word[:-2] if word.endswith("es") else "", word[:-3] + "y"):
                if guess in numbers and families[numbers[guess]] == families[number]:
                    singulars[number] = numbers[guess]
                    break
    return singulars


def _readability(segment: Segment, words: Ints) -> Floats:
    """Readers of the catalog's main language are served first."""
    main = segment.languages.index(segment.statistics.language)
    return np.where(segment.language_of_word[words] == main, 1, _FOREIGN)


def _stands_alone(segment: Segment, words: Ints) -> Floats:
    """Less for a vague word, and for one character of a script without spaces."""
    vague = set(_VAGUE_WORDS.split())
    spelt = map(segment.words.__getitem__, words.tolist())
    return np.array([_VAGUE if word in vague or is_unspaced(word) else 1.0 for word in spelt])
