"""Computes the stored hashes that find a record's candidates: match keys and the title key.

A match key (a DOI, an ISBN, the full text, or title, author and year) identifies a work in any
source, and finds duplicates. The title key is a blocking key: it only selects what to compare.
"""

import re
from functools import lru_cache
from unicodedata import normalize
from zlib import crc32

from catalog.analysis.version import ANALYSIS_VERSION
from catalog.analysis.words import fold
from catalog.model.record import Record
from catalog.store.match_keys import MatchKey, TitleKey
from catalog.store.records import hashed

KEYS_VERSION = f"{ANALYSIS_VERSION}-1"
"""Raise the number whenever a change to this module changes a key. Stores then recompute theirs."""

MATCH_KEY_KINDS = ("DOI", "ISBN", "title, author and year", "text")
"""What a match key is made of, by its stored `kind`."""

_SCHEME_KINDS = {"doi": 0, "isbn": 1}
_WORK_KIND, _TEXT_KIND = 2, 3
_SHORTEST_TEXT = 60
_PART_OF_A_BOOK = re.compile("chapter|section|paper|article", re.IGNORECASE)
_WORD = re.compile(r"\w+[+#]*")
_TO_FOLD = re.compile(r"[^\x00-\x7f’]{1,30}")
"""In short pieces, since `fold` truncates, and without the apostrophe, which it would drop."""
_ARTICLES = frozenset({"the", "a", "an", "le", "la", "les", "l", "der", "die", "das", "el", "il"})
"""Unlike a sort key's, these ignore the record's language, which a later file may lack."""


def folded_words(text: str) -> list[str]:
    """Words folded as for search, but split only at spaces and punctuation, apostrophes included.

    The search tokenizer makes a word of each Korean or Chinese character, so all people with one
    last syllable would share a surname.
    """
    if not text.isascii():
        text = _TO_FOLD.sub(lambda piece: fold(piece[0]), normalize("NFKC", text))
    return _WORD.findall(text.casefold())


def title_words(title: str) -> list[str]:
    """The title's `folded_words` without a leading article, or an inverted one ("Hobbit, The")."""
    return _without_article(folded_words(title), title)


def _without_article(words: list[str], title: str) -> list[str]:
    if len(words) > 1 and words[0] in _ARTICLES:
        return words[1:]
    is_inverted = len(words) > 1 and words[-1] in _ARTICLES and title[-5:].count(", ")
    return words[:-1] if is_inverted else words


def title_key(record: Record) -> int:
    """A 32-bit hash, equal for "The Sea-Wolf" and "Seawolf". Unrelated titles may collide."""
    return _title_hash(title_words(record.display_title))


def _title_hash(words: list[str]) -> int:
    return crc32("".join(words).encode())


@lru_cache(maxsize=2**16)
def surname(name: str) -> str:
    """The folded last word of the surname: "austen" for Austen, Jane; Jane Austen; or Austen JM."""
    before_comma, comma, _ = name.partition(",")
    parts = before_comma.split()
    if not comma and len(parts) > 1 and parts[-1].isupper() and len(parts[-1].replace(".", "")) < 4:
        parts.pop()
    return "".join(folded_words(" ".join(parts))[-1:])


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


def stored_keys(record: Record, number: int, source: int) -> tuple[list[MatchKey], list[TitleKey]]:
    """The record's match keys and its one title key, as rows for the store."""
    title, keys = record.display_title, []
    words = folded_words(title)
    if record.identifiers:
        keys += [
            (hashed(value.encode()), number, source, _SCHEME_KINDS[scheme])
            for scheme, value in standard_numbers(record)
            if scheme in _SCHEME_KINDS
        ]
    if record.title and record.authors:
        work = " ".join([*words, surname(record.authors[0]), str(record.year)])
        keys.append((hashed(work.encode()), number, source, _WORK_KIND))
    if len(record.text) >= _SHORTEST_TEXT:
        keys.append((hashed(record.text.encode()), number, source, _TEXT_KIND))
    return keys, [(_title_hash(_without_article(words, title)), source, number)]


def match_key_hashes(record: Record) -> list[int]:
    keys, _ = stored_keys(record, 0, 0)
    return [key[0] for key in keys]
