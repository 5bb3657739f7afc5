"""Sort keys for titles and headings."""

from catalog.analysis.words import words

LAST = "\U0010ffff"
"""The key of a missing value, which sorts after all others."""

KEY_LENGTH = 80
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


def title_sort_key(title: str, languages: tuple[str, ...]) -> str:
    """The folded words of a title, without its leading article."""
    first, *rest = words(title[:KEY_LENGTH]) or [LAST]
    language = languages[0] if languages else ""
    is_article = first in _ALWAYS_ARTICLES or first in _ARTICLES.get(language, ())
    return " ".join(rest if is_article and rest else [first, *rest])


def plain_key(text: str) -> str:
    return " ".join(words(text)) or LAST
