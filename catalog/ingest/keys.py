"""Folded titles and names, and the match keys that are made of them."""

import re
import unicodedata
from functools import lru_cache
from zlib import crc32

from catalog.model.record import Record
from catalog.store.match_keys import Mark, TitleKey
from catalog.store.records import hashed

MARK_KINDS = ("DOI", "ISBN", "title, author and year", "text")

_KINDS = {"doi": 0, "isbn": 1}
_SHORTEST_TEXT = 60
_PART_OF_A_BOOK = re.compile("chapter|section|paper|article", re.IGNORECASE)
_WORD = re.compile(r"\w+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_ARTICLES = frozenset({"the", "a", "an", "le", "la", "les", "l", "der", "die", "das", "el", "il"})


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def title_words(title: str) -> list[str]:
    """Without its article, whether that comes first or is put last, as in "Hobbit, The"."""
    return _without_article(words(title), title)


def _without_article(found: list[str], title: str) -> list[str]:
    if len(found) > 1 and found[0] in _ARTICLES:
        return found[1:]
    is_inverted = len(found) > 1 and found[-1] in _ARTICLES and title[-5:].count(", ")
    return found[:-1] if is_inverted else found


def title_key(record: Record) -> int:
    """The same for "The Sea-Wolf" and "Seawolf", and now and then for unrelated titles.

    It is stored, so a change needs a migration.
    """
    return _hash_of(title_words(record.display_title))


def _hash_of(title: list[str]) -> int:
    return crc32("".join(title).encode())


@lru_cache(maxsize=2**16)
def surname(name: str) -> str:
    """Of "Austen, Jane", "Jane Austen" and "Austen JM" alike."""
    family, comma, _ = name.partition(",")
    parts = family.split()
    if not comma and len(parts) > 1 and parts[-1].isupper() and len(parts[-1].replace(".", "")) < 4:
        parts.pop()
    return "".join(words(" ".join(parts))[-1:])


def standard_numbers(record: Record) -> set[tuple[str, str]]:
    """The schemes and values of the identifiers that name this work, and not its container."""
    numbers = set()
    for identifier in record.identifiers:
        scheme, _, value = identifier.partition(":")
        if scheme == "issn" or (scheme == "isbn" and _PART_OF_A_BOOK.search(record.type)):
            continue
        if scheme == "isbn" and (value.startswith("978") or len(value) == 10):
            value = value[-10:-1]  # What an ISBN-13 and its ISBN-10 have in common.
        numbers.add((scheme, value.lower() if scheme == "doi" else value))
    return numbers


def stored_keys(record: Record, number: int, source: int) -> tuple[list[Mark], list[TitleKey]]:
    """Its title key, and its marks: what names the work in any source, by `MARK_KINDS`."""
    title, marks = record.display_title, []
    folded = words(title)
    if record.identifiers:
        numbers = standard_numbers(record)
        marks += [
            (hashed(v.encode()), number, source, _KINDS[s]) for s, v in numbers if s in _KINDS
        ]
    if record.title and record.authors:
        work = " ".join([*folded, surname(record.authors[0]), str(record.year)])
        marks.append((hashed(work.encode()), number, source, 2))
    if len(record.text) >= _SHORTEST_TEXT:
        marks.append((hashed(record.text.encode()), number, source, 3))
    return marks, [(_hash_of(_without_article(folded, title)), source, number)]
