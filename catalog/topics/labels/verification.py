"""Checks that a topic's label and keywords still occur in its live records.

A phrase is supported if one of the topic's records has it, in any inflection, or has a subject
heading that yields it. Labels are spelt as the whole catalog spells them, so each word must also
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
from catalog.support.arrays import Ints, distinct, row_entries
from catalog.topics.features.segment_text import is_joined
from catalog.topics.labels.headings import heading_labels
from catalog.topics.labels.labelling import MISCELLANY
from catalog.topics.labels.languages import works_in

_SEPARATORS = re.compile(" · |: |, | and ")
_PLACEHOLDER = re.compile(rf"{MISCELLANY}( \d+)?")
_FIRST_BATCH, _LARGEST_BATCH = 64, 4096

Phrase = tuple[str, ...]
"""Folded words."""


class LabelVerifier:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._stem_ids = cache(_stem_ids)
        self._heading_phrases = cache(_heading_phrases)
        self._is_written = cache(partial(_is_written, index))

    def without_unsupported(self, topic: TopicRow, docs: Ints) -> TopicRow:
        """The topic without what its sorted live `docs` do not support. A label becomes ""."""
        needs_support = topic.kind == "topic" and not _PLACEHOLDER.fullmatch(topic.label)
        in_label = _phrases(topic.label) if needs_support else set()
        keywords = {keyword: _phrases(keyword) for keyword in topic.keywords}
        missing = in_label.union(*keywords.values())
        # Labels are made of what is common in a topic, so the first batch is nearly always enough.
        for batch in self._batches(docs):
            if not (missing := {phrase for phrase in missing if not self._has(batch, phrase)}):
                break
        return replace(
            topic,
            label="" if in_label & missing else topic.label,
            keywords=tuple(word for word, phrases in keywords.items() if not phrases & missing),
        )

    def has_lost_word(self, topic: TopicRow, candidates: set[str]) -> bool:
        """Whether the topic uses one of these words, and no live record has that word."""
        used = candidates.intersection(words(" ".join([topic.label, *topic.keywords])))
        return not all(map(self._is_written, used))

    def _batches(self, docs: Ints) -> Iterator["_DocBatch"]:
        for segment, local_docs in self.index.split(docs):
            first, size = 0, _FIRST_BATCH
            while first < len(local_docs):
                yield _DocBatch(segment, local_docs[first : first + size])
                first, size = first + size, min(4 * size, _LARGEST_BATCH)

    def _has(self, batch: "_DocBatch", phrase: Phrase) -> bool:
        stem_ids = [self._stem_ids(batch.segment, word) for word in phrase]
        return (
            (batch.has_phrase(stem_ids) and all(map(self._is_written, phrase)))
            or any(phrase in self._heading_phrases(heading) for heading in batch.headings)
            or phrase in batch.language_names
        )


def words_of(index: Index, docs: Ints) -> set[str]:
    """The words that these sorted docs may have contributed to a label or keyword."""
    found: set[str] = set()
    for segment, local_docs in index.split(docs):
        for first in range(0, len(local_docs), _LARGEST_BATCH):
            batch = _DocBatch(segment, local_docs[first : first + _LARGEST_BATCH])
            found.update(map(segment.words.__getitem__, batch.vocabulary.tolist()))
    return found | {word.removesuffix("s") for word in found}


class _DocBatch:
    """The text of some docs of one segment."""

    def __init__(self, segment: Segment, docs: Ints) -> None:
        self.segment, self.docs = segment, docs
        self._texts: list[tuple[FieldIndex, Ints, Ints]] = []
        for field in map(segment.fields.__getitem__, TOPIC_WEIGHTS):
            if len(field.forms):
                positions = row_entries(field.starts, docs)
                self._texts.append((field, positions, field.words_at(positions)))
        self.vocabulary = distinct(np.concatenate([docs[:0], *(t[2] for t in self._texts)]))
        self._stem_ids = set(segment.stem_of_word[self.vocabulary].tolist())

    def has_phrase(self, phrase: Sequence[set[int]]) -> bool:
        """Each word is given as its stem ids. No punctuation but a hyphen may come between."""
        if any(map(self._stem_ids.isdisjoint, phrase)):
            return False
        if len(phrase) == 1:
            return True
        for field, positions, field_words in self._texts:
            stem_ids = self.segment.stem_of_word[field_words]
            starts = np.arange(len(field_words) - len(phrase) + 1)
            for step, wanted in enumerate(phrase):
                starts = starts[(stem_ids[starts + step, None] == list(wanted)).any(axis=1)]
            for start in positions[starts].tolist():
                if is_joined(self.segment, field, range(start, start + len(phrase))):
                    return True
        return False

    @cached_property
    def headings(self) -> list[str]:
        return self._facet_values("subject")

    @cached_property
    def language_names(self) -> set[Phrase]:
        segment, titles = self.segment, self.segment.fields["title"]
        in_titles = titles.words_at(row_entries(titles.starts, self.docs))
        detected = (segment.languages[n] for n in distinct(segment.language_of_word[in_titles]))
        return {
            tuple(words(works_in(code))) for code in (*detected, *self._facet_values("language"))
        }

    def _facet_values(self, facet: str) -> list[str]:
        column = self.segment.facets[facet]
        return [column.labels[value] for value in column.count(self.docs)[0].tolist()]


def _phrases(label: str) -> set[Phrase]:
    return {phrase for part in _SEPARATORS.split(label) if (phrase := tuple(words(part)))}


def _heading_phrases(heading: str) -> set[Phrase]:
    return {phrase for label, _ in heading_labels(heading, str) for phrase in _phrases(label)}


def _spellings(word: str) -> tuple[str, str]:
    """A label drops the ending of a possessive, which the index keeps as an "s"."""
    return word, f"{word}s"


def _stem_ids(segment: Segment, word: str) -> set[int]:
    written = segment.word_numbers(_spellings(word))
    return {*segment.stem_ids(word), *segment.stem_of_word[written[written > 0]].tolist()}


def _is_written(index: Index, word: str) -> bool:
    return any(index.has_word(spelling, TOPIC_WEIGHTS) for spelling in _spellings(word))
