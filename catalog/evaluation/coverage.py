"""How much of a topic its name is true of."""

import re

from catalog.analysis.stop_words import stop_words_of
from catalog.analysis.words import words
from catalog.index.evaluator import Evaluator
from catalog.index.index import Index
from catalog.index.matches import NOTHING, Matches, union
from catalog.index.queries import Word
from catalog.support.arrays import Ints

_DOT = " · "
_LISTING = re.compile(r", | and ")


def covered(index: Index, name: str, docs: Ints) -> int:
    """How many of these sorted docs hold the name, or one of the phrases joined in it.

    A doc holds a phrase if a search would find it there: each word in any inflection and order.
    """
    return len(union([_holders(index, phrase, docs) for phrase in _phrases(name)]).docs)


def _phrases(name: str) -> list[str]:
    """Phrases that have a comma or an "and" of their own are joined by a dot."""
    return name.split(_DOT) if _DOT in name else _LISTING.split(name)


def _holders(index: Index, phrase: str, docs: Ints) -> Matches:
    """Function words are not asked for: "France -- History" holds "History of France"."""
    found = set(words(phrase))
    for word in (found - stop_words_of(index.segments[0].statistics.language)) or found:
        docs = Evaluator(index).run(Word(None, word), docs).docs
    return Matches.unscored(docs) if found else NOTHING
