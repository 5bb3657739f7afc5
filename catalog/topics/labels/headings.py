"""Names drawn from subject headings, which cataloguers have already made whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from catalog.analysis.words import words
from catalog.support.arrays import Ints
from catalog.topics.features.term_counts import facet_matrix
from catalog.topics.features.text import Text
from catalog.topics.labels.candidates import Candidates, incidence
from catalog.topics.labels.surface_forms import Speller

_MAIN, _QUALIFIED, _SUBDIVISION, _ONE_WORD_SUBDIVISION = 1.4, 1.25, 1.15, 0.85
_MOST_WORDS = 7

_DASHES = re.compile(r"\s*(?:--|—|\s[-–/>]\s)\s*")
_ASIDES = re.compile(r"\s*\([^()]*\)|,[^,]*\d[^,]*")
"""What tells namesakes apart: "Mars (Planet)", "Socrates, 470 BC-399 BC"."""
_PERSON = re.compile(r", [^,]*\d|\(\w+ character")
_NOT_A_SURNAME = re.compile(r"\b(?:[IVX]+|War|Revolution)$")
_INVERTED = re.compile(r".*(?:an|ish|ese|ch|ic|al|ern|nt|ed|ive|ar|ary|ous|ek|tin|ist|st|th| of)")
_DANGLING = re.compile(r" (?:for|of|on|to|in|with|by|from)$")
"""A subdivision that points back at its heading: "Older people -- Services for"."""
_FULL_STOP = re.compile(r"(?<!\betc)(?<!\.\w)\.+$")
"""The one that ends a heading, but not that of "etc." or "U.S."."""
_WARS = {"World War, 1914-1918": "World War I", "World War, 1939-1945": "World War II"}


def heading_candidates(text: Text, speller: Speller, docs: Ints) -> Candidates:
    """`docs` gives the doc of each row."""
    segment = text.segment
    column = segment.facets["subject"]
    numbers: dict[str, int] = {}
    best: dict[int, tuple[float, str]] = {}
    uses = np.bincount(column.values, minlength=len(column.keys))
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    pairs = []
    for heading, label in enumerate(column.labels):
        for name, quality in readings(label, speller.in_a_sentence):
            number = numbers.setdefault(name.casefold(), len(numbers))
            best[number] = max(best.get(number, (0, "")), (quality, name))
            spellings[number][name] += uses[heading]
            pairs.append((number, heading))

    def is_fit(name: str) -> bool:
        found = segment.word_numbers(words(name))
        has_content = bool(text.is_content[found].any())
        return has_content and len(found) <= _MOST_WORDS and not _DANGLING.search(name)

    names, headings = np.array(pairs, np.int32).reshape(-1, 2).T
    parts = incidence(names, headings, (len(numbers), len(column.keys)))
    holders = parts @ facet_matrix(column, docs).T.tocsr()
    holders.data[:] = 1
    qualities = np.array([quality * is_fit(name) for quality, name in best.values()])

    def spell(number: int) -> str:
        ((commonest, _),) = spellings[number].most_common(1)
        return speller.in_a_sentence(commonest)

    return Candidates(holders, qualities, spell)


def readings(heading: str, in_a_sentence: Callable[[str], str]) -> Iterator[tuple[str, float]]:
    """A main heading offers itself, and each subdivision alone and after it: "France: History"."""
    parts = (part.lstrip(" .*").rstrip(" *") for part in _DASHES.split(heading))
    main, *subdivisions = (_FULL_STOP.sub("", part).rstrip() for part in parts)
    main = natural_order(main, in_a_sentence)
    yield main, _MAIN
    for part in subdivisions:
        # "Civil War, 1861-1865" is a subject, but "Early works to 1800" is only a period.
        subdivision = natural_order(part, in_a_sentence)
        if subdivision and not re.search(r"\d", subdivision):
            yield subdivision, _SUBDIVISION if " " in subdivision else _ONE_WORD_SUBDIVISION
            yield f"{main}: {subdivision}", _QUALIFIED


def natural_order(heading: str, in_a_sentence: Callable[[str], str]) -> str:
    """A heading as it would be said: "Abraham Lincoln", "American cooking", "Napoleon I"."""
    if heading in _WARS:
        return _WARS[heading]
    bare = _ASIDES.sub("", heading).strip()
    head, _, tail = bare.partition(", ")
    if tail and _PERSON.search(heading) and not tail.endswith(" of"):
        given = tail.partition(", ")[0]
        # A peer's title repeats the surname: "Byron, George Gordon Byron, Baron".
        given = given.removesuffix(f" {head}")
        if given.startswith("of "):
            return f"{head} {given}"
        return head if " of " in given or _NOT_A_SURNAME.search(head) else f"{given} {head}"
    if tail[:1].isupper() and "," not in tail and tail.count(" ") < 2 and _INVERTED.fullmatch(tail):
        return f"{tail} {in_a_sentence(head)}"
    return bare
