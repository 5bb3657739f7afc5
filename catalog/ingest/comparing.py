"""How far two records agree in what names a work: title, authors, year and standard numbers."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from rapidfuzz.distance import OSA, Hamming

from catalog.ingest.keys import standard_numbers, surname, title_words, words
from catalog.ingest.thresholds import is_most
from catalog.model.record import Record

_EXACT = re.compile(r".|[ivxlc]+|.*[\d+#\u2e80-\U0003ffff].*")
"""Words in which one character makes another title: letters, numbers, C++, and Chinese."""
_OPTIONAL = ("the", "a", "an", "and")
_LONG_TITLE = 12
_NO_NAME = re.compile(r"anon(ym\w*)?|unknown( author)?|author unknown|various( authors)?|n [an]|")
_NAMES_COMPARED = 20


class Comparison(Enum):
    """Of two records that have the same id."""

    SAME = auto()
    """They have one title, or one standard number."""
    POSSIBLE = auto()
    """They have an author, a text or a title in common, but something else speaks against it."""
    NONE = auto()
    """Nothing but the id ties them."""
    CONTRADICTION = auto()
    """Another DOI; another author and year or title; or, with no author, title and year."""


def agreement(old: Record, new: Record) -> Comparison:
    numbers = standard_numbers(old), standard_numbers(new)
    dois = [{value for scheme, value in own if scheme == "doi"} for own in numbers]
    if all(dois) and dois[0].isdisjoint(dois[1]):
        return Comparison.CONTRADICTION
    if numbers[0] & numbers[1]:
        return Comparison.SAME
    shorter, longer = sorted((title_words(r.display_title) for r in (old, new)), key=len)
    has_title, has_author = is_respelling(shorter, longer), share_an_author(old, new)
    if has_author is False and (years_differ(old, new) or not has_title):
        return Comparison.CONTRADICTION
    if has_title or longer[: len(shorter)] == shorter:
        # Everyone has "Notes", and an "Annual report".
        is_namesake = has_author is False or (not has_author and _texts_differ(old, new))
        return Comparison.POSSIBLE if is_namesake else Comparison.SAME
    has_more = any(getattr(old, n) == getattr(new, n) != "" for n in ("abstract", "text", "url"))
    if has_more:
        return Comparison.POSSIBLE
    if has_author and not _is_named_after_its_author(new):
        return Comparison.NONE if years_differ(old, new) else Comparison.POSSIBLE
    return Comparison.CONTRADICTION if has_author or years_differ(old, new) else Comparison.NONE


def share_a_title(old: Record, new: Record) -> bool:
    return is_respelling(title_words(old.display_title), title_words(new.display_title))


def years_differ(old: Record, new: Record) -> bool:
    return bool(old.year and new.year and old.year != new.year)


def is_respelling(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two titles, as words, differ only in spacing, articles and typing errors."""
    if "".join(one) == "".join(other):
        return True
    one, other = ([word for word in title if word not in _OPTIONAL] for title in (one, other))
    if list(filter(_EXACT.fullmatch, one)) != list(filter(_EXACT.fullmatch, other)):
        return False
    if len(one) == len(other) and all(map(_is_misspelt, one, other)):
        return True
    letters = "".join(one), "".join(other)
    is_slip = OSA.distance(*letters, score_cutoff=1) <= 1 and not _has_other_letter(*letters)
    return is_slip and len(letters[0]) >= _LONG_TITLE


def share_an_author(old: Record, new: Record) -> bool | None:
    """None if either names nobody. "Anonymous" is nobody."""
    before, after = _people(old.authors), _people(new.authors)
    if not (before and after):
        return None
    return any(_is_one_person(one, other) for one in before for other in after)


def _is_named_after_its_author(record: Record) -> bool:
    """All of an author's papers of one year get the same citation key, such as `smith2020`."""
    family = surname(record.authors[0])
    return len(family) > 1 and "".join(words(record.source_id)).startswith(family)


def _people(names: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each one's surname, and all the words of the name."""
    spelt = ((name, words(name)) for name in names[:_NAMES_COMPARED])
    return [
        (surname(name), [word for word in own if not word.isdecimal()])
        for name, own in spelt
        if not _NO_NAME.fullmatch(" ".join(own))
    ]


def _is_one_person(one: tuple[str, list[str]], other: tuple[str, list[str]]) -> bool:
    """The surname agrees and so does an initial, in whichever order the names are written."""
    for (family, own), (_, others) in ((one, other), (other, one)):
        if same := [word for word in others if _is_misspelt(family, word)]:
            initials = [{w[0] for w in name if w not in (family, *same)} for name in (own, others)]
            return not all(initials) or bool(initials[0] & initials[1])
    return False


def _is_misspelt(word: str, other: str) -> bool:
    """One edit in a word of four letters, and two in one of six that starts the same.

    Another letter at the start makes another word, as in "macro" and "micro".
    """
    if word == other or (word[:2] != other[:2] and _has_other_letter(word, other)):
        return word == other
    edits = min(1 + (word[:1] == other[:1]), max(len(word), len(other)) // 2 - 1)
    is_near = edits > 0 and OSA.distance(word, other, score_cutoff=edits) <= edits
    return is_near and not (_EXACT.fullmatch(word) or _EXACT.fullmatch(other))


def _has_other_letter(one: str, other: str) -> bool:
    return len(one) == len(other) and Hamming.distance(one, other) == 1


def _texts_differ(old: Record, new: Record) -> bool:
    before, after = (set(f"{record.abstract} {record.text}".split()) for record in (old, new))
    smaller = min(len(before), len(after))
    return smaller > 0 and not is_most(len(before & after), smaller)
