"""Counts the records of a topic that contain its label, for the measure of name coverage."""

import re

from catalog.analysis.stop_words import stop_words_of
from catalog.analysis.words import words
from catalog.index.evaluator import QueryEvaluator
from catalog.index.index import Index
from catalog.index.matches import NOTHING, Matches, union
from catalog.index.queries import Word
from catalog.support.arrays import Ints

_DOT = " · "
_LIST_SEPARATOR = re.compile(r", | and ")


def count_covered(index: Index, label: str, docs: Ints) -> int:
    """How many of these sorted docs contain the label, or one of the phrases joined in it.

    A doc contains a phrase if a search would find it there: each word in any inflection and order.
    """
    return len(union([_matching_docs(index, phrase, docs) for phrase in _phrases(label)]).docs)


def _phrases(label: str) -> list[str]:
    """Split a label at its dots or, if it has none, at commas and "and"."""
    return label.split(_DOT) if _DOT in label else _LIST_SEPARATOR.split(label)


def _matching_docs(index: Index, phrase: str, docs: Ints) -> Matches:
    """Stop words are not required: "France -- History" matches "History of France"."""
    phrase_words = set(words(phrase))
    for word in (
        phrase_words - stop_words_of(index.segments[0].statistics.language)
    ) or phrase_words:
        docs = QueryEvaluator(index).run(Word(None, word), docs).docs
    return Matches.unscored(docs) if phrase_words else NOTHING
