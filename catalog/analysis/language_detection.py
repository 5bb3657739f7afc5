"""Detects a collection's main language, and the language of each word in its vocabulary.

A record's declared language is only a hint, since a French book may have an English summary
and English headings. So the language of each title, abstract and text is guessed from its most
common words, and it then votes for that language on behalf of every word in it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catalog.analysis.stemming import STEMMED_LANGUAGES
from catalog.analysis.stop_words import languages_with_lists, most_common_words, stop_words_of
from catalog.parallel import map_in_threads
from catalog.support.arrays import Floats, Ints, Mask

_DECLARED_WEIGHT = 1.5
"""A declared language counts as this many common words, and no weaker evidence gets a vote."""
_UNCLEAR_WEIGHT = 0.3
"""Text with no such evidence, as short titles often are, leans this much towards English."""
_FOREIGN_SHARE = 0.15
"""The share of a word's votes that makes it foreign, or a stop word."""


@dataclass(frozen=True)
class DetectedLanguages:
    """`of_word` holds positions in `languages`."""

    languages: list[str]
    main: str
    of_word: Ints
    is_stop_word: Mask


class ProseField(NamedTuple):
    """The word counts of one prose field, such as the abstract, in a batch of records."""

    words: sparse.csr_array
    """Records × words."""
    declared: Sequence[str]
    """The language code that each record declares, or an empty string."""


def detect_languages(
    vocabulary: Sequence[str], prose: Iterable[ProseField], main: str | None
) -> DetectedLanguages:
    """Assign a language to each word. The `main` language is detected unless it is given."""
    languages = [*STEMMED_LANGUAGES, *sorted(languages_with_lists() - set(STEMMED_LANGUAGES))]
    position = {language: number for number, language in enumerate(languages)}
    word_numbers = {word: number for number, word in enumerate(vocabulary)}

    def membership(
        words_of: Callable[[str], frozenset[str]], wanted: Iterable[str]
    ) -> sparse.csr_array:
        """Words × languages: 1 where the language's list holds the word."""
        pairs = [
            (word_numbers[word], position[language])
            for language in wanted
            for word in word_numbers.keys() & words_of(language)
        ]
        rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
        shape = len(vocabulary), len(languages)
        return sparse.csr_array((np.ones(len(pairs), np.float32), (rows, columns)), shape=shape)

    common = membership(most_common_words, languages)

    def count_votes(prose_field: ProseField) -> tuple[sparse.csr_array, Floats]:
        """Words × languages votes, and each word's count in records of unclear language."""
        counts, declared = prose_field
        hints = _one_hot(np.array([position.get(code, -1) for code in declared]), len(languages))
        guesses, strength = _row_maxima(counts @ common + _DECLARED_WEIGHT * hints)
        is_clear = strength >= _DECLARED_WEIGHT
        voters = _one_hot(np.where(is_clear, guesses, -1), len(languages))
        return (voters.T.tocsr() @ counts).T.tocsr(), counts.T @ (~is_clear).astype(np.float32)

    votes, unclear = 0 * common, np.zeros(len(vocabulary))
    for more_votes, more_unclear in map_in_threads(count_votes, prose):
        votes = votes + more_votes
        unclear += _UNCLEAR_WEIGHT * more_unclear

    totals: Floats = votes.sum(axis=0)
    totals[position["en"]] += unclear.sum()
    main = main or languages[totals[: len(STEMMED_LANGUAGES)].argmax()]
    needed = np.maximum(_FOREIGN_SHARE * (votes.sum(axis=1) + unclear), 0.5)
    best_foreign, support = _row_maxima(votes.multiply(np.array(languages) != main).tocsr())
    voted_for = [language for language, total in zip(languages, totals, strict=True) if total]
    stop_word_votes = votes.multiply(membership(stop_words_of, voted_for)).sum(axis=1)
    is_main_stop_word = membership(stop_words_of, {main}).sum(axis=1) > 0
    return DetectedLanguages(
        languages=languages,
        main=main,
        of_word=np.where(support >= needed, best_foreign, position[main]).astype(np.uint8),
        is_stop_word=is_main_stop_word | (stop_word_votes >= needed),
    )


def _one_hot(columns: Ints, width: int) -> sparse.csr_array:
    """A row for each entry, which is empty where the entry is negative."""
    rows = np.flatnonzero(columns >= 0)
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns[rows])), shape=(len(columns), width))


def _row_maxima(table: sparse.csr_array) -> tuple[Ints, Floats]:
    """Each row's greatest entry and its column, the first on a tie."""
    columns, values = np.zeros(table.shape[0], np.intp), np.zeros(table.shape[0])
    entries = table.tocoo()
    order = np.lexsort((-entries.col, entries.data))
    columns[entries.row[order]] = entries.col[order]
    values[entries.row[order]] = entries.data[order]
    return columns, values
