"""Builds a segment in bulk, by merging shards. segment.py describes the arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from catalog.arrays import (
    Array,
    Ints,
    NamedArrays,
    SortedStrings,
    Strings,
    grouped,
    joined_offsets,
    save_arrays,
)
from catalog.index.facet_writer import FacetPart, facet_arrays
from catalog.index.facets import FACETS
from catalog.index.fields import FIELDS
from catalog.index.inversion import Streams, field_arrays, occurrences, posting_arrays
from catalog.index.segment import Basis
from catalog.index.shards import Shard, analyse
from catalog.index.stems import STEMMED_LANGUAGES, stemmer
from catalog.index.tongues import Tongues, judge_languages
from catalog.parallel import in_order
from catalog.record import Record

_SHARD_RECORDS = 20_000
_SHARD_CHARACTERS = 25_000_000
_PROSE = ("title", "abstract", "text")


def write_segment(
    path: Path,
    records: Iterable[Record],
    size: int,
    basis: Basis | None = None,
) -> Basis:
    """Index `size` records, at least one. The basis is measured from them if none is given."""
    writer = _Writer(basis)
    for shard in in_order(analyse, _runs(records), size):
        writer.add(shard)
    save_arrays(path, writer.arrays())
    assert writer.basis
    return writer.basis


def _runs(records: Iterable[Record]) -> Iterator[list[Record]]:
    run: list[Record] = []
    characters = 0
    for record in records:
        run.append(record)
        characters += len(record.abstract) + len(record.text)
        if len(run) == _SHARD_RECORDS or characters > _SHARD_CHARACTERS:
            yield run
            run, characters = [], 0
    if run:
        yield run


class _Writer:
    """Each part is let go as soon as it is written, which keeps the peak of memory down."""

    def __init__(self, basis: Basis | None) -> None:
        self.basis = basis
        self.forms: dict[str, int] = defaultdict(count().__next__)
        self.word_of_form: list[str] = []
        self.streams: list[Streams] = []
        self.declared: list[list[str]] = []
        self.facets: dict[str, list[FacetPart]] = {name: [] for name in FACETS}
        self.columns: dict[str, list[Array]] = defaultdict(list)

    def add(self, shard: Shard) -> None:
        known = len(self.forms)
        numbers = np.fromiter(map(self.forms.__getitem__, shard.forms), np.int32, len(shard.forms))
        self.word_of_form += map(
            shard.word_of_form.__getitem__, np.flatnonzero(numbers >= known).tolist()
        )
        self.streams.append(
            {f: replace(s, forms=numbers[s.forms]) for f, s in shard.streams.items()}
        )
        self.declared.append(shard.declared)
        for name, part in shard.facets.items():
            self.facets[name].append(part)
        for name, array in shard.columns.items():
            self.columns[name].append(array)

    def arrays(self) -> NamedArrays:
        for name in list(self.columns):
            parts = self.columns.pop(name)
            yield (
                name,
                joined_offsets(parts) if name.endswith(".offsets") else np.concatenate(parts),
            )
        for name in FACETS:
            yield from facet_arrays(name, self.facets.pop(name))

        vocabulary, word_of_form = _number(self.word_of_form)
        yield from Strings.pack("forms", self.forms)
        yield from SortedStrings.pack("words", vocabulary)
        yield "word_of_form", word_of_form
        del self.forms, self.word_of_form
        for name in FIELDS:
            yield from field_arrays(
                name, [s[name] for s in self.streams], word_of_form, len(vocabulary)
            )

        prose = (
            (occurrences(streams[name], word_of_form, len(vocabulary)), declared)
            for streams, declared in zip(self.streams, self.declared, strict=True)
            for name in _PROSE
            if len(streams[name].forms)
        )
        tongues = judge_languages(vocabulary, prose, self.basis.language if self.basis else None)
        yield from Strings.pack("languages", tongues.languages)
        yield "language_of_word", tongues.of_word
        yield "is_function_word", tongues.is_function_word
        self.basis = self.basis or Basis(tongues.main, _mean_lengths(self.streams))

        stems, family_of_word = _number(_stems(vocabulary, tongues.main))
        yield from SortedStrings.pack("stems", stems)
        yield "family_of_word", family_of_word
        yield from zip(
            ("family_words", "family_words.starts"),
            grouped(family_of_word, len(stems)),
            strict=True,
        )
        yield from _foreign_stems(vocabulary, tongues)
        streams = (self.streams.pop(0) for _ in range(len(self.streams)))
        yield from posting_arrays(streams, family_of_word[word_of_form], len(stems), self.basis)


def _number(strings: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct strings in order, and each string's position among them."""
    distinct = sorted(set(strings))
    position = dict(zip(distinct, count()))
    return distinct, np.fromiter(map(position.__getitem__, strings), np.int32, len(strings))


def _stems(vocabulary: Sequence[str], language: str) -> list[str]:
    stems = stemmer(language).stemWords(vocabulary)
    return [stem or word for stem, word in zip(stems, vocabulary, strict=True)]


def _mean_lengths(shards: Sequence[Streams]) -> dict[str, float]:
    """Over the records that have the field, so that a rare field does not look long."""
    lengths = {
        name: np.concatenate([streams[name].lengths for streams in shards]) for name in FIELDS
    }
    return {name: float(each[each > 0].mean()) for name, each in lengths.items() if each.any()}


def _foreign_stems(vocabulary: Sequence[str], tongues: Tongues) -> NamedArrays:
    def entries() -> Iterator[tuple[str, int]]:
        for number, language in enumerate(tongues.languages):
            if language in STEMMED_LANGUAGES and language != tongues.main:
                members = np.flatnonzero(tongues.of_word == number).tolist()
                stems = _stems([vocabulary[word] for word in members], language)
                yield from zip((f"{language} {stem} " for stem in stems), members, strict=True)

    ordered = sorted(entries())
    yield from SortedStrings.pack("foreign_stems", (key for key, _ in ordered))
    yield "foreign_words", np.array([word for _, word in ordered], np.int32)
