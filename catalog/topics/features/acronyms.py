"""Finds the acronyms that the records define, so that "MT" joins "machine translation"."""

import re
from collections import Counter, defaultdict

import numpy as np

from catalog.index.segment import Segment
from catalog.support.arrays import Mask

_DEFINED = re.compile(r"\(([A-Z]{2,5})s?\)\W*")
_FEWEST_DEFINITIONS = 3


def find_acronyms(segment: Segment, has_bracket: Mask) -> dict[int, tuple[int, ...]]:
    """Each acronym's word, and the words that it stands for.

    It must be defined several times, as in "machine translation (MT)", nearly always the same
    way, and be no ordinary word. `has_bracket` has an entry for each form.
    """
    field, word_of_form = segment.fields["abstract"], segment.word_of_form
    bracketed = np.flatnonzero(has_bracket).tolist()
    letters = {f: m[1].lower() for f in bracketed if (m := _DEFINED.fullmatch(segment.forms[f]))}
    is_definition = np.zeros(len(word_of_form), bool)
    is_definition[list(letters)] = True

    expansions: defaultdict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for position in np.flatnonzero(is_definition[field.forms]).tolist():
        form = int(field.forms[position])
        before = word_of_form[
            field.forms[max(0, position - len(letters[form])) : position]
        ].tolist()
        if "".join(segment.words[word][:1] for word in before) == letters[form]:
            expansions[int(word_of_form[form])][tuple(before)] += 1

    found = {}
    for word, counts in expansions.items():
        expansion, count = max(counts.items(), key=lambda item: item[::-1])
        is_agreed = count >= max(_FEWEST_DEFINITIONS, 0.7 * counts.total())
        if is_agreed and _is_in_capitals(segment, word):
            found[word] = expansion
    return found


def _is_in_capitals(segment: Segment, word: int) -> bool:
    field = segment.fields["abstract"]
    forms, counts = np.unique(field.forms[field.positions(word)], return_counts=True)
    in_capitals = [sum(map(str.isupper, segment.forms[form])) > 1 for form in forms.tolist()]
    return bool(counts[in_capitals].sum() >= 0.9 * counts.sum())
