"""Offers labels such as "Works in French" for topics whose records share only a language."""

import numpy as np

from catalog.model.languages import language_name
from catalog.support.arrays import Ints
from catalog.topics.labels.candidates import LabelCandidates, incidence
from catalog.topics.labels.label_text import LabelText

_QUALITY = 0.62


def language_candidates(label_text: LabelText, row_count: int) -> LabelCandidates:
    """A record counts as in a language if a third of its title's words are."""
    segment = label_text.text.segment
    titles = slice(0, label_text.headings.start)
    rows = label_text.rows[titles]
    languages: Ints = segment.language_of_word[segment.word_of_form[label_text.forms[titles]]]
    shape = len(segment.languages), row_count
    pairs, counts = np.unique(languages.astype(np.int64) * row_count + rows, return_counts=True)
    pair_languages, pair_rows = np.divmod(pairs, row_count)
    is_enough = 3 * counts >= np.bincount(rows)[pair_rows]
    is_foreign = np.array(segment.languages) != segment.statistics.language
    return LabelCandidates(
        incidence(pair_languages[is_enough], pair_rows[is_enough], shape),
        _QUALITY * is_foreign,
        lambda number: works_in(segment.languages[number]),
    )


def works_in(language: str) -> str:
    return f"works in {language_name(language)}"
