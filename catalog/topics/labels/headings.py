"""Draws label candidates from subject headings, putting inverted headings in natural order."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from catalog.analysis.words import words
from catalog.support.arrays import Ints
from catalog.topics.features.segment_text import SegmentText
from catalog.topics.features.term_counts import facet_matrix
from catalog.topics.labels.candidates import LabelCandidates, incidence
from catalog.topics.labels.surface_forms import SurfaceForms

_MAIN, _QUALIFIED, _SUBDIVISION, _ONE_WORD_SUBDIVISION = 1.4, 1.25, 1.15, 0.85
_MOST_WORDS = 7

_DASHES = re.compile(r"\s*(?:--|—|\s[-–/>]\s)\s*")
_QUALIFIERS = re.compile(r"\s*\([^()]*\)|,[^,]*\d[^,]*")
"""What tells namesakes apart: "Mars (Planet)", "Socrates, 470 BC-399 BC"."""
_PERSON = re.compile(r", [^,]*\d|\(\w+ character")
_NOT_A_SURNAME = re.compile(r"\b(?:[IVX]+|War|Revolution)$")
_INVERTED = re.compile(r".*(?:an|ish|ese|ch|ic|al|ern|nt|ed|ive|ar|ary|ous|ek|tin|ist|st|th| of)")
_DANGLING = re.compile(r" (?:for|of|on|to|in|with|by|from)$")
"""A subdivision that points back at its heading: "Older people -- Services for"."""
_FULL_STOP = re.compile(r"(?<!\betc)(?<!\.\w)\.+$")
"""The full stop that ends a heading, but not that of "etc." or "U.S."."""
_WARS = {"World War, 1914-1918": "World War I", "World War, 1939-1945": "World War II"}


def heading_candidates(
    text: SegmentText, surface_forms: SurfaceForms, docs: Ints
) -> LabelCandidates:
    """`docs` gives the doc of each row."""
    segment = text.segment
    column = segment.facets["subject"]
    numbers: dict[str, int] = {}
    best: dict[int, tuple[float, str]] = {}
    uses = np.bincount(column.values, minlength=len(column.keys))
    forms: defaultdict[int, Counter[str]] = defaultdict(Counter)
    pairs = []
    for heading, heading_text in enumerate(column.labels):
        for label, quality in heading_labels(heading_text, surface_forms.sentence_case):
            number = numbers.setdefault(label.casefold(), len(numbers))
            best[number] = max(best.get(number, (0, "")), (quality, label))
            forms[number][label] += uses[heading]
            pairs.append((number, heading))

    def is_usable(label: str) -> bool:
        found = segment.word_numbers(words(label))
        has_content = bool(text.is_content[found].any())
        return has_content and len(found) <= _MOST_WORDS and not _DANGLING.search(label)

    candidates, headings = np.array(pairs, np.int32).reshape(-1, 2).T
    parts = incidence(candidates, headings, (len(numbers), len(column.keys)))
    postings = parts @ facet_matrix(column, docs).T.tocsr()
    postings.data[:] = 1
    qualities = np.array([quality * is_usable(label) for quality, label in best.values()])

    def form_of(number: int) -> str:
        ((commonest, _),) = forms[number].most_common(1)
        return surface_forms.sentence_case(commonest)

    return LabelCandidates(postings, qualities, form_of)


def heading_labels(
    heading: str, sentence_case: Callable[[str], str]
) -> Iterator[tuple[str, float]]:
    """Each label that a heading offers, with its quality.

    These are the main heading, and each subdivision alone and after it: "France: History".
    """
    parts = (part.lstrip(" .*").rstrip(" *") for part in _DASHES.split(heading))
    main, *subdivisions = (_FULL_STOP.sub("", part).rstrip() for part in parts)
    main = heading_in_direct_order(main, sentence_case)
    yield main, _MAIN
    for part in subdivisions:
        # "Civil War, 1861-1865" is a subject, but "Early works to 1800" is only a period.
        subdivision = heading_in_direct_order(part, sentence_case)
        if subdivision and not re.search(r"\d", subdivision):
            yield subdivision, _SUBDIVISION if " " in subdivision else _ONE_WORD_SUBDIVISION
            yield f"{main}: {subdivision}", _QUALIFIED


def heading_in_direct_order(heading: str, sentence_case: Callable[[str], str]) -> str:
    """A heading as it would be said: "Abraham Lincoln", "American cooking", "Napoleon I"."""
    if heading in _WARS:
        return _WARS[heading]
    bare = _QUALIFIERS.sub("", heading).strip()
    head, _, tail = bare.partition(", ")
    if tail and _PERSON.search(heading) and not tail.endswith(" of"):
        given = tail.partition(", ")[0]
        # A peer's title repeats the surname: "Byron, George Gordon Byron, Baron".
        given = given.removesuffix(f" {head}")
        if given.startswith("of "):
            return f"{head} {given}"
        return head if " of " in given or _NOT_A_SURNAME.search(head) else f"{given} {head}"
    if tail[:1].isupper() and "," not in tail and tail.count(" ") < 2 and _INVERTED.fullmatch(tail):
        return f"{tail} {sentence_case(head)}"
    return bare
