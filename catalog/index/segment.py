"""An unchanging part of the index, read from one file of arrays.

Text is held at three levels. A *form* is a word as it was written, a *word* is its folded
spelling, and a *family* is the words that share a stem in the catalog's main language.
Each field keeps its forms in reading order, and the places of each word in that order, which
serve phrases, field searches and labels. Each family has postings over all default fields.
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
from catalog.support.arrays import (
    Array,
    Floats,
    Ints,
    Keys,
    SortedStrings,
    Strings,
    entries_of,
    even_runs,
    load_arrays,
    locate,
    offsets,
    run_lengths,
)

BREAK = 0
"""The form, word and family that ends each value, so that no phrase runs into the next."""
NO_YEAR = 0
NO_DOCS = np.zeros(0, np.int32)

_WORDS_REMEMBERED = 64
_ENTRIES_AT_ONCE = 100_000
"""Larger arrays would each need fresh pages of memory."""
_TYPICAL_LENGTHS = {"abstract": 150.0, "text": 1000.0}


@dataclass(frozen=True)
class CollectionStatistics:
    """What all segments share, as measured when the index was last built whole."""

    language: str
    mean_lengths: Mapping[str, float]

    def mean_length(self, field: str) -> float:
        return self.mean_lengths.get(field) or _TYPICAL_LENGTHS.get(field, 5.0)


class FieldIndex:
    """One field of a segment. A *place* is a position in `forms`."""

    def __init__(
        self, arrays: Mapping[str, Array], name: str, statistics: CollectionStatistics
    ) -> None:
        self.field = INDEX_FIELDS[name]
        self.forms = arrays[f"{name}.forms"]
        self.starts = arrays[f"{name}.starts"]
        self.lengths = arrays[f"{name}.lengths"]
        self.pauses = arrays[f"{name}.pauses"]
        self._places = arrays.get(f"{name}.places", NO_DOCS)
        self._place_starts = arrays.get(f"{name}.places.starts")
        self._word_of_form = arrays["word_of_form"]
        self._mean_length = statistics.mean_length(name)

    @cached_property
    def vocabulary(self) -> Ints:
        """The words that occur in this field, in order."""
        if self._place_starts is None:
            return NO_DOCS
        return np.flatnonzero(np.diff(self._place_starts[1:])) + 1

    def positions(self, word: int) -> Ints:
        if self._place_starts is None:
            return NO_DOCS
        return self._places[self._place_starts[word] : self._place_starts[word + 1]]

    def occurrences(self, words: Ints) -> Ints:
        """How often each word occurs."""
        if self._place_starts is None:
            return np.zeros(len(words), np.int32)
        return self._place_starts[words + 1] - self._place_starts[words]

    def positions_of_any(self, words: Ints) -> Ints:
        if self._place_starts is None:
            return NO_DOCS
        return np.sort(self._places.take(entries_of(self._place_starts, words)))

    def phrase_positions(self, words: Ints) -> Ints:
        """Start from the rarest word, and read the text on either side of it."""
        if not (len(words) and words.all()):
            return NO_DOCS
        rarest = int(self.occurrences(words).argmin())
        places = self.positions(words[rarest])
        found = [NO_DOCS]
        for first in range(places.searchsorted(np.int32(rarest)), len(places), _ENTRIES_AT_ONCE):
            starts = places[first : first + _ENTRIES_AT_ONCE] - np.intp(rarest)
            for step, word in enumerate(words.tolist()):
                if step != rarest and len(starts):
                    starts = starts.compress(self.words_at(starts + step) == word)
            found.append(starts)
        return np.concatenate(found, dtype=places.dtype, casting="same_kind")

    def words_at(self, places: Ints) -> Ints:
        """Just before the start lies the last form, which is a break."""
        return self._word_of_form.take(self.forms.take(places))

    def docs_at(self, places: Ints) -> Ints:
        after = self.starts.searchsorted(places.astype(self.starts.dtype, copy=False), "right")
        return (after - 1).astype(np.int32)

    def frequencies(self, places: Ints) -> tuple[Ints, Floats]:
        """The documents of these sorted places, and the BM25F frequency that they give each."""
        docs, counts = run_lengths(self.docs_at(places))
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
        self.sort_keys = {name: Keys(arrays, f"sort.{name}") for name in SORT_KEYS}
        self.fields = {name: FieldIndex(arrays, name, statistics) for name in INDEX_FIELDS}
        self.facets = {name: FacetColumn(arrays, name) for name in TERM_FACETS}

        self.forms = Strings(arrays, "forms")
        self.words = SortedStrings(arrays, "words")
        self.stems = SortedStrings(arrays, "stems")
        self.word_of_form = arrays["word_of_form"]
        self.stem_of_word = arrays["family_of_word"]
        self.is_stop_word = arrays["is_function_word"]
        self.languages = list(Strings(arrays, "languages"))
        self.language_of_word = arrays["language_of_word"]
        self._family_words = arrays["family_words"]
        self._family_word_starts = arrays["family_words.starts"]
        self._foreign_stems = SortedStrings(arrays, "foreign_stems")
        self._foreign_words = arrays["foreign_words"]

        self.posting_starts = arrays["postings.starts"]
        self.posting_docs = arrays["postings.docs"]
        self.posting_frequencies = arrays["postings.frequencies"]

        # One search asks after each of its words several times.
        self.word_number = lru_cache(_WORDS_REMEMBERED)(self.words.find)

    def __len__(self) -> int:
        return len(self.numbers)

    def postings(self, family: int) -> tuple[Ints, Floats]:
        run = slice(self.posting_starts[family], self.posting_starts[family + 1])
        return self.posting_docs[run], self.posting_frequencies[run]

    def summed_postings(self, families: Ints) -> tuple[Ints, Floats]:
        """Those of any number of families, as if they were one."""
        starts, totals = self.posting_starts, np.zeros(len(self), np.float32)
        for run in even_runs(offsets(starts[families + 1] - starts[families]), _ENTRIES_AT_ONCE):
            own = entries_of(starts, families[run.start : run.stop])
            np.add.at(totals, self.posting_docs.take(own), self.posting_frequencies.take(own))
        docs = np.flatnonzero(totals > 0).astype(np.int32)
        return docs, totals.take(docs)

    def stem_ids(self, word: str) -> list[int]:
        """The families that a typed word stands for.

        Its own, and those of its inflections in the language that this segment has it in.
        A word that the segment lacks is tried in each of the segment's languages.
        """
        number = self.word_number(word)
        if number is None:
            own = self.stems.find(stemmer(self.statistics.language).stemWord(word))
            languages = self._foreign_languages
        else:
            own = int(self.stem_of_word[number])
            language = self.languages[self.language_of_word[number]]
            languages = [language] if language in self._foreign_languages else []
        found = {own} if own else set()
        for language in languages:
            stem = stemmer(language).stemWord(word)
            run = self._foreign_stems.starting_with(f"{language} {stem} ")
            found.update(self.stem_of_word[self._foreign_words[run.start : run.stop]].tolist())
        return sorted(found)

    def complete_stems(self, words: Ints) -> tuple[Ints, Ints]:
        """The families that have all their words among these, and the words of the others."""
        families, counts = run_lengths(np.sort(self.stem_of_word[words]))
        sizes = self._family_word_starts[families + 1] - self._family_word_starts[families]
        whole = families[counts == sizes]
        return whole, words[~locate(whole, self.stem_of_word[words])[0]]

    def word_numbers(self, words: Iterable[str]) -> Ints:
        """A word that the segment lacks has the number of the break."""
        return np.array([self.word_number(word) or 0 for word in words], np.int32)

    def uses(self, words: Ints) -> Ints:
        """How often each word occurs in the default fields."""
        by_field = [self.fields[name].occurrences(words) for name in DEFAULT_FIELDS]
        return np.asarray(np.sum(by_field, axis=0))

    def as_written(self, word: str, doc: int) -> str:
        """The word as the doc spells it, in prose if it can be found there."""
        for name in ("abstract", "text", "subject", "title"):
            forms = self.fields[name].forms_of(doc)
            uses = forms[self.word_of_form[forms] == self.words.find(word)]
            if len(uses):
                form = self.forms[int(uses[-1])]
                _, start, end = next(tokens(form))
                return form[start:end]
        return word

    @cached_property
    def fuzzy_matcher(self) -> FuzzyMatcher:
        return FuzzyMatcher(self.words)

    def words_with_stems(self, families: Iterable[int]) -> Ints:
        """The words of these families."""
        rows = np.fromiter(families, np.intp)
        return self._family_words.take(entries_of(self._family_word_starts, rows))

    @cached_property
    def _foreign_languages(self) -> list[str]:
        return [code for code in STEMMED_LANGUAGES if self._foreign_stems.starting_with(f"{code} ")]
