"""Names for topics that are held together by nothing but a foreign language."""

import numpy as np

from catalog.model.languages import language_name
from catalog.support.arrays import Ints
from catalog.topics.labels.candidates import Candidates, incidence
from catalog.topics.labels.passage import Passage

_QUALITY = 0.62


def language_candidates(passage: Passage, row_count: int) -> Candidates:
    """A record counts as in a language if a third of its title's words are."""
    segment = passage.text.segment
    titles = slice(0, passage.headings.start)
    rows = passage.rows[titles]
    languages: Ints = segment.language_of_word[segment.word_of_form[passage.forms[titles]]]
    shape = len(segment.languages), row_count
    pairs, counts = np.unique(languages.astype(np.int64) * row_count + rows, return_counts=True)
    spoken, speakers = np.divmod(pairs, row_count)
    is_enough = 3 * counts >= np.bincount(rows)[speakers]
    is_foreign = np.array(segment.languages) != segment.statistics.language
    return Candidates(
        incidence(spoken[is_enough], speakers[is_enough], shape),
        _QUALITY * is_foreign,
        lambda number: works_in(segment.languages[number]),
    )


def works_in(language: str) -> str:
    return f"works in {language_name(language)}"
