"""Builds a segment in bulk. segment.py describes the arrays."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from catalog.arrays import (
    Array,
    Ints,
    Keys,
    NamedArrays,
    SortedStrings,
    Strings,
    grouped,
    save_arrays,
)
from catalog.ids import RECORD_IDS
from catalog.index import bm25
from catalog.index.facets import FACETS, FacetWriter
from catalog.index.fields import DEFAULT_FIELDS, FIELDS
from catalog.index.ordering import SORT_KEYS
from catalog.index.segment import NO_YEAR, Basis
from catalog.index.stems import STEMMED_LANGUAGES, stemmer
from catalog.index.streams import BREAK, Stream, Tokenizer
from catalog.index.tongues import Tongues, judge_languages
from catalog.record import Record

_BATCH = 4000
_PROSE = ("title", "abstract", "text")


def write_segment(path: Path, records: Iterable[Record], basis: Basis | None) -> Basis:
    """Index at least one record. The basis is measured from them if none is given."""
    writer = _Writer(basis)
    records = iter(records)
    while batch := list(islice(records, _BATCH)):
        writer.extend(batch)
    save_arrays(path, writer.arrays())
    assert writer.basis
    return writer.basis


class _Writer:
    def __init__(self, basis: Basis | None) -> None:
        self.basis = basis
        self.tokenizer = Tokenizer()
        self.parts: dict[str, list[Stream]] = {name: [] for name in FIELDS}
        self.facets = [FacetWriter(facet) for facet in FACETS.values()]
        self.numbers: list[int] = []
        self.years: list[int] = []
        self.titles: list[str] = []
        self.source_ids: list[str] = []
        self.declared: list[str] = []
        self.sort_keys: dict[str, list[str]] = {name: [] for name in SORT_KEYS}

    def extend(self, records: Sequence[Record]) -> None:
        for name, field in FIELDS.items():
            self.parts[name].append(self.tokenizer.stream(map(field.values, records)))
        for facet in self.facets:
            facet.extend(records)
        for name, key in SORT_KEYS.items():
            self.sort_keys[name] += map(key, records)
        for record in records:
            self.numbers.append(RECORD_IDS.number(record.id))
            self.years.append(record.year or NO_YEAR)
            self.titles.append(record.display_title)
            self.source_ids.append(record.source_id)
            self.declared.append(record.languages[0] if record.languages else "")

    def arrays(self) -> NamedArrays:
        yield "numbers", np.array(self.numbers, np.int32)
        yield "years", np.array(self.years, np.int16)
        yield from Strings.pack("titles", self.titles)
        yield from Strings.pack("source_ids", self.source_ids)
        for name in SORT_KEYS:
            yield from Keys.pack(f"sort.{name}", self.sort_keys.pop(name))
        for facet in self.facets:
            yield from facet.arrays()

        vocabulary, word_of_form = _number(self.tokenizer.word_of_form)
        yield from Strings.pack("forms", self.tokenizer.forms)
        yield from SortedStrings.pack("words", vocabulary)
        yield "word_of_form", word_of_form
        del self.tokenizer

        streams = {name: Stream.join(self.parts.pop(name)) for name in FIELDS}
        for name, stream in streams.items():
            yield from _field_arrays(name, stream, word_of_form, len(vocabulary))

        prose = (_occurrences(streams[name], word_of_form, len(vocabulary)) for name in _PROSE)
        tongues = judge_languages(
            vocabulary, prose, self.declared, self.basis.language if self.basis else None
        )
        yield from Strings.pack("languages", tongues.languages)
        yield "language_of_word", tongues.of_word
        yield "is_function_word", tongues.is_function_word
        self.basis = self.basis or Basis(tongues.main, _mean_lengths(streams))

        stems, family_of_word = _number(_stems(vocabulary, tongues.main))
        yield from SortedStrings.pack("stems", stems)
        yield "family_of_word", family_of_word
        yield from _grouped("family_words", family_of_word, len(stems))
        yield from _foreign_stems(vocabulary, tongues)
        yield from _postings(streams, family_of_word[word_of_form], len(stems), self.basis)


def _number(strings: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct strings in order, and each string's position among them."""
    distinct = sorted(set(strings))
    position = {string: number for number, string in enumerate(distinct)}
    return distinct, np.fromiter(map(position.__getitem__, strings), np.int32, len(strings))


def _stems(vocabulary: Sequence[str], language: str) -> list[str]:
    stems = stemmer(language).stemWords(vocabulary)
    return [stem or word for stem, word in zip(stems, vocabulary, strict=True)]


def _grouped(name: str, keys: Ints, key_count: int) -> NamedArrays:
    yield from zip((name, f"{name}.starts"), grouped(keys, key_count), strict=True)


def _field_arrays(name: str, stream: Stream, word_of_form: Ints, word_count: int) -> NamedArrays:
    yield f"{name}.forms", stream.forms
    yield f"{name}.starts", stream.starts
    yield f"{name}.lengths", stream.lengths
    yield f"{name}.pauses", stream.pauses
    if len(stream.forms):
        yield from _grouped(f"{name}.places", word_of_form[stream.forms], word_count)


def _occurrences(
    stream: Stream, column_of_form: Ints, columns: int, weights: Array | None = None
) -> sparse.csr_array:
    """Records × columns, with an entry for each occurrence, which has its record's weight."""
    sizes = np.diff(stream.starts)
    data = np.repeat(np.ones(len(sizes), np.float32) if weights is None else weights, sizes)
    shape = len(sizes), columns
    return sparse.csr_array((data, column_of_form[stream.forms], stream.starts), shape=shape)


def _mean_lengths(streams: dict[str, Stream]) -> dict[str, float]:
    """Over the records that have the field, so that a rare field does not look long."""
    return {
        name: float(stream.lengths[stream.lengths > 0].mean())
        for name, stream in streams.items()
        if stream.lengths.any()
    }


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


def _postings(
    streams: dict[str, Stream], family_of_form: Ints, family_count: int, basis: Basis
) -> NamedArrays:
    """For each family, the records that hold it and its BM25F frequency in each."""
    total: Any = sparse.csc_array((len(streams["title"].lengths), family_count), dtype=np.float32)
    for name in sorted(DEFAULT_FIELDS, key=lambda name: len(streams[name].forms)):
        stream = streams[name]
        if len(stream.forms):
            weights = bm25.occurrence_weights(FIELDS[name], stream.lengths, basis.mean_length(name))
            by_family = _occurrences(stream, family_of_form, family_count, weights).tocsc()
            by_family.sum_duplicates()
            total = total + by_family
    breaks = total.indptr[BREAK + 1]
    yield "postings.starts", np.maximum(total.indptr - breaks, 0)
    yield "postings.docs", total.indices[breaks:].astype(np.int32, copy=False)
    yield "postings.frequencies", total.data[breaks:]
