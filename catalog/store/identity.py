"""Is this the same work as that one?"""

import re
import unicodedata
from difflib import SequenceMatcher
from hashlib import blake2b
from itertools import filterfalse

from catalog.record import LIST_FIELDS, STANDARD_FIELDS, Record

SAME = 0.85
"""Likeness from which two records with one id are evidence that they share a source."""
PLAUSIBLE = 0.6
"""Likeness below which a record with a known id is plainly another work."""

MARK_KINDS = ("DOI", "ISBN", "title, author and year", "text")

_TELLING_TEXT = 60
_OF_AN_EDITION = ("year", "publisher", "identifiers", "call_number", "location")
_PART_OF_A_BOOK = re.compile("chapter|section|paper|article", re.IGNORECASE)
_WORD = re.compile(r"\w+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")


def key_of(record: Record) -> str:
    """The id that the source gave or, without one, a hash of what tells works apart."""
    if record.source_id:
        return record.source_id
    parts = [record.title, *record.authors, str(record.year), record.call_number]
    if not (record.title and record.authors):
        parts += [record.abstract, record.text, record.url]
    marks = " ".join(_words(" ".join([*parts, *sorted(record.identifiers)])))
    return "#" + blake2b(marks.encode(), digest_size=12).hexdigest()


def marks_of(record: Record) -> set[tuple[int, str]]:
    """What names the work in any source, each with its position in `MARK_KINDS`."""
    marks = set()
    for identifier in record.identifiers:
        scheme, _, value = identifier.partition(":")
        if scheme == "doi":
            marks.add((0, value.lower()))
        elif scheme == "isbn" and not _PART_OF_A_BOOK.search(record.type):
            # An ISBN-13 from 978 is its ISBN-10 with that prefix and another check digit.
            marks.add((1, value[-10:-1] if value.startswith("978") or len(value) == 10 else value))
    if record.title and record.authors:
        work = *_words(record.title), _surname(record.authors[0]), str(record.year)
        marks.add((2, " ".join(work)))
    if len(record.text) >= _TELLING_TEXT:
        marks.add((3, record.text))
    return marks


def clues(record: Record) -> set[object]:
    """A correction leaves at least one of these as it was."""
    by_whom = record.authors and (record.authors, record.year)
    title = " ".join(_words(record.title))
    numbers = (number for number in record.identifiers if not number.startswith("issn:"))
    return set(filter(None, (title, by_whom, record.abstract, *numbers)))


def likeness(old: Record, new: Record) -> float:
    """From 0 to 1, for two records that have the same key."""
    titles = _title_likeness(old.display_title, new.display_title)
    old_names, new_names = _names(old), _names(new)
    if old_names and new_names and not old_names & new_names:
        # "Poems" by someone else: either another book, or the author was corrected.
        return 0.7 if titles == 1 else 0.7 * _share_a_mark(old, new)
    if not new.source_id and _is_another_edition(old, new):
        return min(titles, 0.7)
    if _share_a_mark(old, new):
        return max(titles, SAME if titles > 0.4 else PLAUSIBLE)
    is_unsigned = not new_names and len(old.abstract) >= _TELLING_TEXT
    if _are_unlike(old.text, new.text) or (is_unsigned and _are_unlike(old.abstract, new.abstract)):
        return min(titles, 0.7)  # Everyone has "Notes", and an "Annual report".
    return min(1.0, titles + 0.1 * bool(old_names & new_names))


def what_remains(old: Record, new: Record) -> dict[str, bool]:
    """For each field or column of `old` that has words, whether `new` still has half of them."""
    remaining = set().union(*_words_by_field(new).values())
    return {
        name: 2 * len(words & remaining) >= len(words)
        for name, words in _words_by_field(old).items()
        if words
    }


def _words_by_field(record: Record) -> dict[str, set[str]]:
    """Numbers are left out, since counts and dates change with every export."""
    cells = {name: getattr(record, name) or "" for name in STANDARD_FIELDS}
    cells |= {f"columns.{name}": cell for name, cell in record.columns.items()}
    texts = {n: " ".join(cell) if n in LIST_FIELDS else str(cell) for n, cell in cells.items()}
    return {name: set(filterfalse(str.isdecimal, _words(text))) for name, text in texts.items()}


def _is_another_edition(old: Record, new: Record) -> bool:
    """One of these may differ because it was corrected. Two make another edition or copy."""
    pairs = ((getattr(old, name), getattr(new, name)) for name in _OF_AN_EDITION)
    return sum(bool(before and after and before != after) for before, after in pairs) > 1


def _title_likeness(old: str, new: str) -> float:
    shorter, longer = sorted((_words(old)[:40], _words(new)[:40]), key=len)
    if shorter == longer:
        return 1.0
    if shorter and longer[: len(shorter)] == shorter:
        return SAME
    # A word counts if the other title has it, give or take a typing error. Whole words are
    # compared so that "Report 1990" and "Report 2005" are half alike, not nearly the same.
    shared = sum(any(_nearly(word, other) for other in longer) for word in shorter)
    share = 2 * shared / (len(shorter) + len(longer))
    return 0.95 if share == 1 else min(0.7, share * 0.85)


def _nearly(word: str, other: str) -> bool:
    if word == other or not word.isalpha():
        return word == other
    return sorted(word) == sorted(other) or SequenceMatcher(None, word, other).ratio() >= 0.75


def _share_a_mark(old: Record, new: Record) -> bool:
    """Whether something besides the title and authors says that they are one work."""
    if any(not mark.startswith("issn:") for mark in set(old.identifiers) & set(new.identifiers)):
        return True
    if old.abstract == new.abstract and len(new.abstract) >= _TELLING_TEXT:
        return True
    return len(new.text) >= _TELLING_TEXT and _overlap(old.text, new.text) >= 0.9


def _are_unlike(old: str, new: str) -> bool:
    return bool(old and new) and _overlap(old, new) < 0.3


def _overlap(old: str, new: str) -> float:
    """The share of the two texts' distinct words that is in both."""
    if old == new:
        return 1.0
    before, after = set(old.split()), set(new.split())
    return len(before & after) / len(before | after)


def _surname(name: str) -> str:
    """Of "Austen, Jane", "Jane Austen" and "Austen JM" alike."""
    family, comma, _ = name.partition(",")
    parts = family.split()
    if not comma and len(parts) > 1 and parts[-1].isupper() and len(parts[-1].replace(".", "")) < 4:
        parts.pop()
    return "".join(_words(" ".join(parts))[-1:])


def _names(record: Record) -> set[str]:
    return {word for word in _words(" ".join(record.authors)) if word.isalpha() and len(word) > 1}


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())
