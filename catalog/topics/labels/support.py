"""Checks that the live records of a topic still say what its name and keywords say.

A phrase is supported if one of the topic's records has it, in any inflection, or has a subject
heading that reads as it. Names are spelt as the whole catalog spells them, so each word must also
be in some live record just as it is written.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from catalog.analysis.words import words
from catalog.index.index import Index
from catalog.index.schema import TOPIC_WEIGHTS
from catalog.index.segment import FieldIndex, Segment
from catalog.model.topics import TopicRow
from catalog.support.arrays import Ints, distinct, entries_of
from catalog.topics.features.text import is_joined
from catalog.topics.labels.headings import readings
from catalog.topics.labels.labelling import MISCELLANY
from catalog.topics.labels.languages import works_in

_JOINS = re.compile(" · |: |, | and ")
_NO_CLAIM = re.compile(rf"{MISCELLANY}( \d+)?")
_FIRST_BATCH, _LARGEST_BATCH = 64, 4096

Phrase = tuple[str, ...]
"""Folded words."""


class Support:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._families = cache(_families)
        self._readings = cache(_heading_phrases)
        self._is_written = cache(partial(_is_written, index))

    def supported(self, topic: TopicRow, docs: Ints) -> TopicRow:
        """The topic without what its sorted live `docs` do not support. A label becomes ""."""
        claims = topic.kind == "topic" and not _NO_CLAIM.fullmatch(topic.label)
        named = _phrases(topic.label) if claims else set()
        keywords = {keyword: _phrases(keyword) for keyword in topic.keywords}
        missing = named.union(*keywords.values())
        # Names are made of what is common in a topic, so the first batch nearly always settles it.
        for batch in self._batches(docs):
            if not (missing := {phrase for phrase in missing if not self._has(batch, phrase)}):
                break
        return replace(
            topic,
            label="" if named & missing else topic.label,
            keywords=tuple(word for word, phrases in keywords.items() if not phrases & missing),
        )

    def has_lost_word(self, topic: TopicRow, departed: set[str]) -> bool:
        """Whether it uses one of these words, and no live record is left that does."""
        used = departed.intersection(words(" ".join([topic.label, *topic.keywords])))
        return not all(map(self._is_written, used))

    def _batches(self, docs: Ints) -> Iterator["_Batch"]:
        for segment, own in self.index.split(docs):
            first, size = 0, _FIRST_BATCH
            while first < len(own):
                yield _Batch(segment, own[first : first + size])
                first, size = first + size, min(4 * size, _LARGEST_BATCH)

    def _has(self, batch: "_Batch", phrase: Phrase) -> bool:
        families = [self._families(batch.segment, word) for word in phrase]
        return (
            (batch.has_phrase(families) and all(map(self._is_written, phrase)))
            or any(phrase in self._readings(heading) for heading in batch.headings)
            or phrase in batch.language_names
        )


def words_of(index: Index, docs: Ints) -> set[str]:
    """The words by which these sorted docs may have named a topic."""
    found: set[str] = set()
    for segment, own in index.split(docs):
        for first in range(0, len(own), _LARGEST_BATCH):
            batch = _Batch(segment, own[first : first + _LARGEST_BATCH])
            found.update(map(segment.words.__getitem__, batch.vocabulary.tolist()))
    return found | {word.removesuffix("s") for word in found}


class _Batch:
    """The text of some docs of one segment."""

    def __init__(self, segment: Segment, docs: Ints) -> None:
        self.segment, self.docs = segment, docs
        self._texts: list[tuple[FieldIndex, Ints, Ints]] = []
        for field in map(segment.fields.__getitem__, TOPIC_WEIGHTS):
            if len(field.forms):
                places = entries_of(field.starts, docs)
                self._texts.append((field, places, field.words_at(places)))
        self.vocabulary = distinct(np.concatenate([docs[:0], *(t[2] for t in self._texts)]))
        self._families = set(segment.stem_of_word[self.vocabulary].tolist())

    def has_phrase(self, phrase: Sequence[set[int]]) -> bool:
        """Each word is given as its families. No punctuation but a hyphen may come between."""
        if any(map(self._families.isdisjoint, phrase)):
            return False
        if len(phrase) == 1:
            return True
        for field, places, held in self._texts:
            families = self.segment.stem_of_word[held]
            starts = np.arange(len(held) - len(phrase) + 1)
            for step, wanted in enumerate(phrase):
                starts = starts[(families[starts + step, None] == list(wanted)).any(axis=1)]
            for start in places[starts].tolist():
                if is_joined(self.segment, field, range(start, start + len(phrase))):
                    return True
        return False

    @cached_property
    def headings(self) -> list[str]:
        return self._facet_values("subject")

    @cached_property
    def language_names(self) -> set[Phrase]:
        segment, titles = self.segment, self.segment.fields["title"]
        in_titles = titles.words_at(entries_of(titles.starts, self.docs))
        judged = (segment.languages[n] for n in distinct(segment.language_of_word[in_titles]))
        return {tuple(words(works_in(code))) for code in (*judged, *self._facet_values("language"))}

    def _facet_values(self, facet: str) -> list[str]:
        column = self.segment.facets[facet]
        return [column.labels[value] for value in column.count(self.docs)[0].tolist()]


def _phrases(name: str) -> set[Phrase]:
    return {phrase for part in _JOINS.split(name) if (phrase := tuple(words(part)))}


def _heading_phrases(heading: str) -> set[Phrase]:
    return {phrase for name, _ in readings(heading, str) for phrase in _phrases(name)}


def _spellings(word: str) -> tuple[str, str]:
    """A name drops the ending of a possessive, which the index keeps as an "s"."""
    return word, f"{word}s"


def _families(segment: Segment, word: str) -> set[int]:
    written = segment.word_numbers(_spellings(word))
    return {*segment.stem_ids(word), *segment.stem_of_word[written[written > 0]].tolist()}


def _is_written(index: Index, word: str) -> bool:
    return any(index.has_word(spelling, TOPIC_WEIGHTS) for spelling in _spellings(word))
