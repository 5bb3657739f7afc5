"""Reads a segment: an immutable part of the index, memory-mapped from one file of arrays.

A token is numbered at three levels:

- its *form* is its surface form, as written and with adjoining punctuation: "Whales,"
- its *word* is its folded spelling: "whales"
- its *stem* is that word's stem in the catalog's main language: "whale"

Each field stores its forms in reading order (a forward index) and the positions of each word (a
positional index), which serve phrases, field searches and labels. Each stem has postings over all
default fields, with their BM25F frequencies summed in advance.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from catalog.analysis.stemming import STEMMED_LANGUAGES, stemmer
from catalog.analysis.words import tokens
from catalog.index import bm25
from catalog.index.facets import FacetColumn
from catalog.index.fuzzy import FuzzyMatcher
from catalog.index.schema import DEFAULT_FIELDS, INDEX_FIELDS, SORT_KEYS, TERM_FACETS
from catalog.support.array_file import load_arrays
from catalog.support.arrays import (
    Array,
    Floats,
    Ints,
    locate,
    offsets,
    row_batches,
    row_entries,
    run_lengths,
)
from catalog.support.strings import ComparableStrings, SortedStrings, Strings

BREAK = 0
"""The form, word and stem number of the separator after each value, which no phrase can cross."""
NO_YEAR = 0
NO_DOCS = np.zeros(0, np.int32)

_WORD_CACHE_SIZE = 64
_ENTRIES_AT_ONCE = 100_000
"""Larger arrays would each need fresh pages of memory."""
_TYPICAL_LENGTHS = {"abstract": 150.0, "text": 1000.0}


@dataclass(frozen=True)
class CollectionStatistics:
    """The main language and mean field lengths. All segments use those of the last full build."""

    language: str
    mean_lengths: Mapping[str, float]

    def mean_length(self, field: str) -> float:
        return self.mean_lengths.get(field) or _TYPICAL_LENGTHS.get(field, 5.0)


class FieldIndex:
    """One field of a segment. A *position* is an index into `forms`, which runs through all docs.

    Doc d is `forms[starts[d]:starts[d + 1]]`, and has `lengths[d]` words besides its breaks.
    """

    def __init__(
        self, arrays: Mapping[str, Array], name: str, statistics: CollectionStatistics
    ) -> None:
        self.field = INDEX_FIELDS[name]
        self.forms = arrays[f"{name}.forms"]
        self.starts = arrays[f"{name}.starts"]
        self.lengths = arrays[f"{name}.lengths"]
        self.punctuation_positions = arrays[f"{name}.punctuation_positions"]
        """The positions that are followed by free-standing punctuation, such as a dash."""
        self._positions = arrays.get(f"{name}.positions", NO_DOCS)
        self._position_starts = arrays.get(f"{name}.positions.starts")
        self._word_of_form = arrays["word_of_form"]
        self._mean_length = statistics.mean_length(name)

    @cached_property
    def vocabulary(self) -> Ints:
        """The words that occur in this field, in order."""
        if self._position_starts is None:
            return NO_DOCS
        return np.flatnonzero(np.diff(self._position_starts[1:])) + 1

    def positions(self, word: int) -> Ints:
        if self._position_starts is None:
            return NO_DOCS
        return self._positions[self._position_starts[word] : self._position_starts[word + 1]]

    def occurrences(self, words: Ints) -> Ints:
        """How often each word occurs."""
        if self._position_starts is None:
            return np.zeros(len(words), np.int32)
        return self._position_starts[words + 1] - self._position_starts[words]

    def positions_of_any(self, words: Ints) -> Ints:
        if self._position_starts is None:
            return NO_DOCS
        return np.sort(self._positions.take(row_entries(self._position_starts, words)))

    def phrase_positions(self, words: Ints) -> Ints:
        """Where the phrase starts. Only the text around its rarest word is read."""
        if not (len(words) and words.all()):
            return NO_DOCS
        rarest = int(self.occurrences(words).argmin())
        positions = self.positions(words[rarest])
        found = [NO_DOCS]
        earliest = positions.searchsorted(np.int32(rarest))
        for first in range(earliest, len(positions), _ENTRIES_AT_ONCE):
            starts = positions[first : first + _ENTRIES_AT_ONCE] - np.intp(rarest)
            for step, word in enumerate(words.tolist()):
                if step != rarest and len(starts):
                    starts = starts.compress(self.words_at(starts + step) == word)
            found.append(starts)
        return np.concatenate(found, dtype=positions.dtype, casting="same_kind")

    def words_at(self, positions: Ints) -> Ints:
        """The word at each position. Position -1 wraps to the last, which is a break."""
        return self._word_of_form.take(self.forms.take(positions))

    def docs_at(self, positions: Ints) -> Ints:
        after = self.starts.searchsorted(positions.astype(self.starts.dtype, copy=False), "right")
        return (after - 1).astype(np.int32)

    def frequencies(self, positions: Ints) -> tuple[Ints, Floats]:
        """The documents of these sorted positions, and the BM25F frequency that they give each."""
        docs, counts = run_lengths(self.docs_at(positions))
        return docs, self.occurrence_weights(docs) * counts.astype(np.float32)

    def occurrence_weights(self, docs: Ints) -> Floats:
        return bm25.occurrence_weights(self.field, self.lengths[docs], self._mean_length)

    def forms_of(self, doc: int) -> Ints:
        return self.forms[self.starts[doc] : self.starts[doc + 1]]


class Segment:
    """Documents are numbered from 0 in the order of their records' numbers."""

    def __init__(self, path: Path, statistics: CollectionStatistics) -> None:
        arrays = load_arrays(path)
        self.path = path
        self.statistics = statistics
        self.numbers = arrays["numbers"]
        self.years = arrays["years"]
        self.titles = Strings(arrays, "titles")
        self.source_ids = Strings(arrays, "source_ids")
        self.sort_keys = {name: ComparableStrings(arrays, f"sort.{name}") for name in SORT_KEYS}
        self.fields = {name: FieldIndex(arrays, name, statistics) for name in INDEX_FIELDS}
        self.facets = {name: FacetColumn(arrays, name) for name in TERM_FACETS}

        self.forms = Strings(arrays, "forms")
        self.words = SortedStrings(arrays, "words")
        self.stems = SortedStrings(arrays, "stems")
        self.word_of_form = arrays["word_of_form"]
        self.stem_of_word = arrays["stem_of_word"]
        self.is_stop_word = arrays["is_stop_word"]
        self.languages = list(Strings(arrays, "languages"))
        self.language_of_word = arrays["language_of_word"]
        self._stem_words = arrays["stem_words"]
        self._stem_word_starts = arrays["stem_words.starts"]
        self._foreign_stems = SortedStrings(arrays, "foreign_stems")
        self._foreign_words = arrays["foreign_words"]

        self.posting_starts = arrays["postings.starts"]
        self.posting_docs = arrays["postings.docs"]
        self.posting_frequencies = arrays["postings.frequencies"]

        # One search looks up each of its words several times.
        self.word_number = lru_cache(_WORD_CACHE_SIZE)(self.words.find)

    def __len__(self) -> int:
        return len(self.numbers)

    def postings(self, stem_id: int) -> tuple[Ints, Floats]:
        run = slice(self.posting_starts[stem_id], self.posting_starts[stem_id + 1])
        return self.posting_docs[run], self.posting_frequencies[run]

    def summed_postings(self, stem_ids: Ints) -> tuple[Ints, Floats]:
        """The postings of several stems merged into one list, with frequencies summed."""
        starts, totals = self.posting_starts, np.zeros(len(self), np.float32)
        for run in row_batches(offsets(starts[stem_ids + 1] - starts[stem_ids]), _ENTRIES_AT_ONCE):
            entries = row_entries(starts, stem_ids[run.start : run.stop])
            np.add.at(
                totals, self.posting_docs.take(entries), self.posting_frequencies.take(entries)
            )
        docs = np.flatnonzero(totals > 0).astype(np.int32)
        return docs, totals.take(docs)

    def stem_ids(self, word: str) -> list[int]:
        """The stems that a query word matches.

        They are its stem in the main language and, if it was detected as a foreign word, the stems
        of its inflections in that language. An unknown word is tried in every language present.
        """
        number = self.word_number(word)
        if number is None:
            main_stem = self.stems.find(stemmer(self.statistics.language).stemWord(word))
            languages = self._foreign_languages
        else:
            main_stem = int(self.stem_of_word[number])
            language = self.languages[self.language_of_word[number]]
            languages = [language] if language in self._foreign_languages else []
        found = {main_stem} if main_stem else set()
        for language in languages:
            stem = stemmer(language).stemWord(word)
            run = self._foreign_stems.starting_with(f"{language} {stem} ")
            found.update(self.stem_of_word[self._foreign_words[run.start : run.stop]].tolist())
        return sorted(found)

    def complete_stems(self, words: Ints) -> tuple[Ints, Ints]:
        """The stems whose words are all among `words`, and the words that are left over."""
        stem_ids, counts = run_lengths(np.sort(self.stem_of_word[words]))
        sizes = self._stem_word_starts[stem_ids + 1] - self._stem_word_starts[stem_ids]
        complete = stem_ids[counts == sizes]
        return complete, words[~locate(complete, self.stem_of_word[words])[0]]

    def word_numbers(self, words: Iterable[str]) -> Ints:
        """The number of each word, or `BREAK` for one that the segment lacks."""
        return np.array([self.word_number(word) or 0 for word in words], np.int32)

    def occurrences(self, words: Ints) -> Ints:
        """How often each word occurs in the default fields."""
        by_field = [self.fields[name].occurrences(words) for name in DEFAULT_FIELDS]
        return np.asarray(np.sum(by_field, axis=0))

    def as_written(self, word: str, doc: int) -> str:
        """The word's surface form in the doc, preferably from prose rather than from a title."""
        for name in ("abstract", "text", "subject", "title"):
            forms = self.fields[name].forms_of(doc)
            matching = forms[self.word_of_form[forms] == self.words.find(word)]
            if len(matching):
                form = self.forms[int(matching[-1])]
                _, start, end = next(tokens(form))
                return form[start:end]
        return word

    @cached_property
    def fuzzy_matcher(self) -> FuzzyMatcher:
        return FuzzyMatcher(self.words)

    def words_with_stems(self, stem_ids: Iterable[int]) -> Ints:
        rows = np.fromiter(stem_ids, np.intp)
        return self._stem_words.take(row_entries(self._stem_word_starts, rows))

    @cached_property
    def _foreign_languages(self) -> list[str]:
        return [code for code in STEMMED_LANGUAGES if self._foreign_stems.starting_with(f"{code} ")]
