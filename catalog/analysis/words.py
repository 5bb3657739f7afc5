"""Splits text into words, and folds away their case, accents and apostrophes.

Nothing is dropped: "It", "C++" and "To Be or Not to Be" must all be findable.
"""

import re
import unicodedata
from collections.abc import Iterator

import regex

MAX_WORD_LENGTH = 100

# Scripts that do not put a space after each word are indexed by character, and searched by phrase.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(
    rf"""
      (?i: [cdjlmnst] | qu | dell | nell | dall | sull | all | un )   # l'horloge, dell'arte
        (?= ['’ʼ] (?! [sS]\b ) {_LETTER} )
    | {_LETTER} (?: [{_LETTER}\p{{M}}\u00ad\u200c\u200d]++ | ['’] (?= {_LETTER} ) )*+
        (?: (?<= \p{{L}} ) (?: \+\+ | \# ) (?! {_LETTER} ) )?         # C++, C#
    | [{_UNSPACED}&&[\p{{L}}\p{{N}}]] \p{{M}}*
    | (?<! \S ) & (?! \S )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_SPECIAL_ASCII = re.compile("['+#&]")
_PLAIN_WORD = re.compile(f"([a-z0-9]{{1,{MAX_WORD_LENGTH}}})[a-z0-9]*")
_UNSPACED_CHARACTER = regex.compile(_UNSPACED, regex.VERSION1)

# Accents, and the optional vowel points of Hebrew and Arabic. Other scripts need their marks.
_OPTIONAL_MARKS = regex.compile(
    r"(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f\ufe20-\ufe2f\u0591-\u05c7\u064b-\u065f\u0670\u0640]"
)
_PLAIN_LETTERS = str.maketrans(
    dict(zip("łøđðħıŧ", "loddhit", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "’": "'", "ʼ": "'"}
    | dict.fromkeys("ʻʹʺʾʿ\u00ad\u200c\u200d ", "")
)


def fold(form: str) -> str:
    """The word without its case, accents and apostrophes."""
    if form.isascii():
        word = form.lower()
    else:
        decomposed = unicodedata.normalize("NFKD", form).casefold()
        bare = _OPTIONAL_MARKS.sub("", decomposed).translate(_PLAIN_LETTERS)
        word = unicodedata.normalize("NFC", bare)
    if word == "&":
        return "and"
    if "'" in word:
        word = word.replace("s's", "s").replace("'", "")
    return word[:MAX_WORD_LENGTH]


def tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """Each folded word, with where it starts and ends in the text."""
    if _is_plain(text):
        return ((match[1], *match.span()) for match in _PLAIN_WORD.finditer(text.lower()))
    return ((word, *match.span()) for match in _WORD.finditer(text) if (word := fold(match[0])))


def words(text: str) -> list[str]:
    if _is_plain(text):
        return _PLAIN_WORD.findall(text.lower())
    return [word for form in _WORD.findall(text) if (word := fold(form))]


def _is_plain(text: str) -> bool:
    """Whether the text is simple ASCII, which `re` tokenizes several times faster than `regex`."""
    return text.isascii() and not _SPECIAL_ASCII.search(text)


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that is indexed by character, such as Chinese or Thai."""
    return not word.isascii() and bool(_UNSPACED_CHARACTER.match(word))
