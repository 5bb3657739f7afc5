"""Stop word lists by language. Stop words are indexed, but ignored in clustering and labels."""

from collections.abc import Iterable, Iterator
from functools import cache

from whoosh.lang.stopwords import stoplists

from catalog.analysis.words import words

# The long English list of stopwords-iso holds "computer", "fire" and "information", which are
# subjects in a library. So English gets Snowball's short list and these.
_MORE_ENGLISH = """
    able according across actually ago almost alone along already also although always among
    amongst amid amidst another anybody anyone anything anyway anywhere apart around away became
    become becomes becoming behind beside besides beyond cannot could despite done either else
    elsewhere enough especially etc even ever every everybody everyone everything everywhere
    except furthermore get gets getting got hath hence hereby herein however indeed instead
    largely later least less let like likely mainly many may maybe meanwhile merely might
    moreover mostly much must namely nearly neither never nevertheless nobody none nonetheless
    nothing notwithstanding nowhere often one ones onto others otherwise ought particularly per
    perhaps please probably quite rather really regarding respectively seem seemed seems several
    shall since somebody somehow someone something sometimes somewhat somewhere soon still thee
    thence thereafter thereby therefore therein thereof thine thou though throughout thus thy till
    together toward towards unless unlike unto upon us use used uses using usually various
    versus via viz vs well whatever whence whenever whereas whereby wherein wherever whether
    whichever whilst whoever whose within without would ye yes yet two three four five
    aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he's here's i'm i've isn't
    let's she's shouldn't that's there's they're they've wasn't we've weren't what's who's won't
    wouldn't you'd you'll you're you've
"""

_VOLUME_WORDS = {
    "de": "band bd heft teil theil",
    "es": "tomo",
    "fr": "partie tome",
    "it": "tomo",
    "nl": "deel",
    "pt": "tomo",
}
"""Words for "volume" or "part", which would otherwise cluster all multi-volume works together."""

_NON_LATIN_LANGUAGES = ("ar", "el", "he", "hi", "hy", "ja", "ko", "zh")
"""These have no Snowball list. Their long lists serve, since few languages share their scripts."""


@cache
def most_common_words(language: str) -> frozenset[str]:
    """Snowball's short stop list. The lists are of similar size, so hits in them are comparable."""
    if language in _NON_LATIN_LANGUAGES:
        return frozenset(word for word in _single_words(_long_list(language)) if not word.isascii())
    return frozenset(words(" ".join(stoplists.get(language, ()))))


@cache
def stop_words_of(language: str) -> frozenset[str]:
    listed = _MORE_ENGLISH.split() if language == "en" else _long_list(language)
    volume_words = _VOLUME_WORDS.get(language, "").split()
    return most_common_words(language).union(_single_words(listed), volume_words)


def _long_list(language: str) -> set[str]:
    import stopwordsiso

    return set(stopwordsiso.stopwords(language))


def _single_words(listed: Iterable[str]) -> Iterator[str]:
    return (found[0] for found in map(words, listed) if len(found) == 1)


def languages_with_lists() -> set[str]:
    import stopwordsiso

    return set(stopwordsiso.langs())
