"""Writes a segment file by merging analysed shards. `catalog.index.segment` describes it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import numpy as np

from catalog.analysis.language_detection import DetectedLanguages, ProseField, detect_languages
from catalog.analysis.stemming import STEMMED_LANGUAGES, stemmer
from catalog.index.building.facets import FacetShard, facet_arrays
from catalog.index.building.inversion import field_arrays, occurrences, posting_arrays
from catalog.index.building.shards import Shard, analyse
from catalog.index.building.tokenizer import BulkTokenizer, TokenStream
from catalog.index.schema import DEFAULT_FIELDS, INDEX_FIELDS, TERM_FACETS
from catalog.index.segment import CollectionStatistics
from catalog.model.record import Record
from catalog.parallel import map_in_processes
from catalog.support.array_file import save_arrays
from catalog.support.arrays import Array, Ints, NamedArrays, group_by_key, joined_offsets
from catalog.support.spool import Spool
from catalog.support.strings import SortedStrings, Strings

_PROSE_FIELDS = ("title", "abstract", "text")


def write_segment(
    path: Path,
    batches: Iterable[Iterable[Record]],
    size: int,
    statistics: CollectionStatistics | None = None,
) -> CollectionStatistics:
    """Index `size` records, at least one. Each batch is analysed as one shard.

    The collection statistics are measured from the records if none are given.
    """
    with _SegmentWriter(statistics, path.parent) as writer:
        for shard in map_in_processes(analyse, batches, size):
            writer.add(shard)
        save_arrays(path, writer.arrays())
    assert writer.statistics
    return writer.statistics


class _SegmentWriter(ExitStack):
    """Spools shards to disk, so memory holds only the vocabulary and the array being built."""

    def __init__(self, statistics: CollectionStatistics | None, scratch: Path) -> None:
        super().__init__()
        self.statistics, self.scratch = statistics, scratch
        self.tokenizer = BulkTokenizer()
        self.streams = {
            name: self.enter_context(Spool[TokenStream](scratch)) for name in INDEX_FIELDS
        }
        self.declared_languages = self.enter_context(Spool[list[str]](scratch))
        self.facets = {name: self.enter_context(Spool[FacetShard](scratch)) for name in TERM_FACETS}
        self.columns = self.enter_context(Spool[dict[str, Array]](scratch))

    def add(self, shard: Shard) -> None:
        for name, stream in self.tokenizer.streams(shard.text).items():
            self.streams[name].put(stream)
        for name, facet_shard in shard.facets.items():
            self.facets[name].put(facet_shard)
        self.declared_languages.put(shard.declared_languages)
        self.columns.put(shard.columns)

    def arrays(self) -> NamedArrays:
        """Yield the segment's arrays. Call once, after the last shard: it frees the tokenizer."""
        yield from Strings.pack("forms", self.tokenizer.forms)
        words, word_of_form = self._vocabulary()
        yield from SortedStrings.pack("words", words)
        yield "word_of_form", word_of_form
        yield from self._record_arrays()
        for name, streams in self.streams.items():
            yield from field_arrays(name, streams, word_of_form, len(words), self.scratch)

        language = self.statistics.language if self.statistics else None
        detected = detect_languages(words, self._prose(word_of_form, len(words)), language)
        self.statistics = self.statistics or CollectionStatistics(
            detected.main, self._mean_lengths()
        )
        yield from Strings.pack("languages", detected.languages)
        yield "language_of_word", detected.of_word
        yield "is_stop_word", detected.is_stop_word

        stems, stem_of_word = _sorted_ids(_stems(words, detected.main))
        stem_words, stem_word_starts = group_by_key(stem_of_word, stem_count := len(stems))
        yield from SortedStrings.pack("stems", stems)
        yield "stem_of_word", stem_of_word
        yield "stem_words", stem_words
        yield "stem_words.starts", stem_word_starts
        yield from _foreign_stems(words, detected)
        del words, stems
        shards, stem_of_form = self._shards(DEFAULT_FIELDS), stem_of_word[word_of_form]
        yield from posting_arrays(shards, stem_of_form, stem_count, self.statistics, self.scratch)

    def _vocabulary(self) -> tuple[list[str], Ints]:
        """The words in order, and each form's word."""
        # The words are copied out, or they would pin the memory of the strings around them.
        packed, word_of_form = "\n".join(self.tokenizer.words), self.tokenizer.word_of_form
        del self.tokenizer
        words, renumbered = _sorted_ids(packed.split("\n"))
        return words, renumbered.take(word_of_form)

    def _record_arrays(self) -> NamedArrays:
        shards = list(self.columns.replay())
        for name in list(shards[0]):
            join = joined_offsets if name.endswith(".offsets") else np.concatenate
            yield name, join([columns.pop(name) for columns in shards])
        for name, parts in self.facets.items():
            yield from facet_arrays(name, list(parts.replay()))

    def _shards(self, fields: Sequence[str]) -> Iterator[dict[str, TokenStream]]:
        for streams in zip(*(self.streams[name].replay() for name in fields), strict=True):
            yield dict(zip(fields, streams, strict=True))

    def _prose(self, word_of_form: Ints, word_count: int) -> Iterator[ProseField]:
        shards = self._shards(_PROSE_FIELDS)
        for fields, declared in zip(shards, self.declared_languages.replay(), strict=True):
            for stream in fields.values():
                if len(stream.forms):
                    yield ProseField(occurrences(stream, word_of_form, word_count), declared)

    def _mean_lengths(self) -> dict[str, float]:
        """Each field's mean over the records that have it, so a rare field does not look long."""
        means = {}
        for name, streams in self.streams.items():
            lengths = np.concatenate([stream.lengths for stream in streams.replay()])
            if lengths.any():
                means[name] = float(lengths[lengths > 0].mean())
        return means


def _sorted_ids(strings: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct strings in order, and each string's position among them."""
    distinct = sorted(set(strings))
    position = dict(zip(distinct, count()))
    return distinct, np.fromiter(map(position.__getitem__, strings), np.int32, len(strings))


def _stems(vocabulary: Sequence[str], language: str) -> list[str]:
    stems = stemmer(language).stemWords(vocabulary)
    return [stem or word for stem, word in zip(stems, vocabulary, strict=True)]


def _foreign_stems(vocabulary: Sequence[str], detected: DetectedLanguages) -> NamedArrays:
    """A sorted table from "language stem " to the words detected as being in that language."""

    def entries() -> Iterator[tuple[str, int]]:
        for number, language in enumerate(detected.languages):
            if language in STEMMED_LANGUAGES and language != detected.main:
                members = np.flatnonzero(detected.of_word == number).tolist()
                stems = _stems([vocabulary[word] for word in members], language)
                yield from zip((f"{language} {stem} " for stem in stems), members, strict=True)

    ordered = sorted(entries())
    yield from SortedStrings.pack("foreign_stems", (key for key, _ in ordered))
    yield "foreign_words", np.array([word for _, word in ordered], np.int32)
