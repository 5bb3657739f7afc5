"""Grades whether two records are the same work, and compares titles and names despite typos."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz.distance import OSA, Hamming

from catalog.ingest.linkage.keys import folded_words, standard_numbers, surname, title_words
from catalog.ingest.linkage.thresholds import is_most
from catalog.model.record import Record

_EXACT_WORD = re.compile(r".|[ivxlc]+|.*[\d+#\u2e80-\U0003ffff].*")
"""Words in which one character makes another title: initials, numerals, C++ and CJK text."""
_OPTIONAL_WORDS = ("the", "a", "an", "and")
_LONG_TITLE = 12
_ANONYMOUS = re.compile(r"anon(ym\w*)?|unknown( author)?|author unknown|various( authors)?|n [an]|")
_MAX_AUTHORS = 20


class MatchLevel(Enum):
    """The result of comparing two records that have the same id, from best to worst."""

    SAME = auto()
    """They have the same title, or share a standard number."""
    POSSIBLE = auto()
    """They share an author, a text or a title, but something else disagrees."""
    NONE = auto()
    """They share nothing but the id."""
    CONTRADICTION = auto()
    """They differ in DOI; in author and also year or title; or, authorless, in title and year."""


def compare(old: Record, new: Record) -> MatchLevel:
    numbers = standard_numbers(old), standard_numbers(new)
    dois = [{value for scheme, value in side if scheme == "doi"} for side in numbers]
    if all(dois) and dois[0].isdisjoint(dois[1]):
        return MatchLevel.CONTRADICTION
    if numbers[0] & numbers[1]:
        return MatchLevel.SAME
    shorter, longer = sorted((title_words(r.display_title) for r in (old, new)), key=len)
    same_title, same_author = is_spelling_variant(shorter, longer), have_same_author(old, new)
    if same_author is False and (years_differ(old, new) or not same_title):
        return MatchLevel.CONTRADICTION
    if same_title or longer[: len(shorter)] == shorter:
        # Titles such as "Notes" and "Annual report" are shared by unrelated works.
        is_title_only = same_author is False or (not same_author and _texts_differ(old, new))
        return MatchLevel.POSSIBLE if is_title_only else MatchLevel.SAME
    same_content = any(
        getattr(old, n) == getattr(new, n) != "" for n in ("abstract", "text", "url")
    )
    if same_content:
        return MatchLevel.POSSIBLE
    if same_author and not _has_citation_key(new):
        return MatchLevel.NONE if years_differ(old, new) else MatchLevel.POSSIBLE
    return MatchLevel.CONTRADICTION if same_author or years_differ(old, new) else MatchLevel.NONE


def have_same_title(old: Record, new: Record) -> bool:
    return is_spelling_variant(title_words(old.display_title), title_words(new.display_title))


def years_differ(old: Record, new: Record) -> bool:
    return bool(old.year and new.year and old.year != new.year)


def is_spelling_variant(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two titles, as words, differ only in spacing, articles and typing errors."""
    if "".join(one) == "".join(other):
        return True
    one, other = ([word for word in title if word not in _OPTIONAL_WORDS] for title in (one, other))
    if list(filter(_EXACT_WORD.fullmatch, one)) != list(filter(_EXACT_WORD.fullmatch, other)):
        return False
    if len(one) == len(other) and all(map(_is_within_typo_distance, one, other)):
        return True
    letters = "".join(one), "".join(other)
    is_typo = OSA.distance(*letters, score_cutoff=1) <= 1 and not _differ_by_substitution(*letters)
    return is_typo and len(letters[0]) >= _LONG_TITLE


def have_same_author(old: Record, new: Record) -> bool | None:
    """Whether they share an author. None if either has no author, or only "Anonymous"."""
    before, after = _people(old.authors), _people(new.authors)
    if not (before and after):
        return None
    return any(_is_same_person(one, other) for one in before for other in after)


def _has_citation_key(record: Record) -> bool:
    """Whether the id is like `smith2020`, which all of an author's papers of one year get."""
    name = surname(record.authors[0])
    return len(name) > 1 and "".join(folded_words(record.source_id)).startswith(name)


class _Person(NamedTuple):
    surname: str
    words: list[str]
    """All the words of the name, but no dates."""


def _people(names: Sequence[str]) -> list[_Person]:
    folded = ((name, folded_words(name)) for name in names[:_MAX_AUTHORS])
    return [
        _Person(surname(name), [word for word in words if not word.isdecimal()])
        for name, words in folded
        if not _ANONYMOUS.fullmatch(" ".join(words))
    ]


def _is_same_person(one: _Person, other: _Person) -> bool:
    """The surname agrees and so does an initial, in whichever order the names are written."""
    for (name, words), (_, other_words) in ((one, other), (other, one)):
        if variants := [word for word in other_words if _is_within_typo_distance(name, word)]:
            initials = [
                {word[0] for word in side if word not in (name, *variants)}
                for side in (words, other_words)
            ]
            return not all(initials) or bool(initials[0] & initials[1])
    return False


def _is_within_typo_distance(word: str, other: str) -> bool:
    """Allows one edit from four letters on, and two from six if the first letters agree.

    One substitution in the first two letters makes another word, as in "macro" and "micro".
    """
    if word == other or (word[:2] != other[:2] and _differ_by_substitution(word, other)):
        return word == other
    edits = min(1 + (word[:1] == other[:1]), max(len(word), len(other)) // 2 - 1)
    is_near = edits > 0 and OSA.distance(word, other, score_cutoff=edits) <= edits
    return is_near and not (_EXACT_WORD.fullmatch(word) or _EXACT_WORD.fullmatch(other))


def _differ_by_substitution(one: str, other: str) -> bool:
    return len(one) == len(other) and Hamming.distance(one, other) == 1


def _texts_differ(old: Record, new: Record) -> bool:
    before, after = (set(f"{record.abstract} {record.text}".split()) for record in (old, new))
    smaller = min(len(before), len(after))
    return smaller > 0 and not is_most(len(before & after), smaller)
