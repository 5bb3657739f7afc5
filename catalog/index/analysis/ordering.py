"""The keys by which titles and authors are filed."""

from collections.abc import Callable

from catalog.index.analysis.words import words
from catalog.record import Record

LAST = "\U0010ffff"
"""The key of a record that has no value."""

_KEY_LENGTH = 80
_ARTICLES = {
    "en": ("the", "a", "an"),
    "de": ("der", "die", "das", "ein", "eine"),
    "es": ("el", "la", "los", "las", "un", "una"),
    "fr": ("le", "la", "les", "l", "un", "une"),
    "it": ("il", "lo", "la", "i", "gli", "le", "l", "un", "una"),
    "nl": ("de", "het", "een"),
    "pt": ("o", "a", "os", "as", "um", "uma"),
}
# "Die Hard" and "Los Angeles" keep their first words unless the record says that it is foreign.
_ALWAYS_ARTICLES = (*_ARTICLES["en"], "l", "le", "les", "der", "das", "eine", "une", "gli", "het")
_AFTER_A_NAME = ("jr", "sr", "ii", "iii")


def title_key(record: Record) -> str:
    """Without a leading article."""
    first, *rest = words(record.display_title[:_KEY_LENGTH]) or [LAST]
    language = record.languages[0] if record.languages else ""
    is_article = first in _ALWAYS_ARTICLES or first in _ARTICLES.get(language, ())
    return " ".join(rest if is_article and rest else [first, *rest])


def author_key(record: Record) -> str:
    return name_key(record.authors[0]) if record.authors else LAST


def plain_key(text: str) -> str:
    return " ".join(words(text)) or LAST


def name_key(name: str) -> str:
    """Family name first."""
    parts = words(name[:_KEY_LENGTH])
    # "Griffin DK" has its family name first too.
    if len(parts) > 1 and "," not in name and not name.rpartition(" ")[2].isupper():
        parts.insert(0, parts.pop(-2 if parts[-1] in _AFTER_A_NAME else -1))
    return " ".join(parts) or LAST


SORT_KEYS: dict[str, Callable[[Record], str]] = {"title": title_key, "author": author_key}
