"""What words side by side ask for: all of them, or any."""

from collections import Counter
from collections.abc import Sequence

from whoosh import query

from catalog.analysis.stop_words import stop_words_of
from catalog.index.queries import Word
from catalog.index.schema import INDEX_FIELDS
from catalog.search.parser import SideBySide

_NEVER_REQUIRED = ("the", "and")
"""Readers add and drop these freely: "The Lantern Keepers", "Pride & Prejudice"."""
_LEADING_ARTICLES = ("a", "an")
_NARROWING_FIELDS = tuple(name for name, field in INDEX_FIELDS.items() if field.is_filter)


def all_words(tree: query.Query) -> query.Query:
    if isinstance(tree, query.Not):
        return query.Not(all_words(tree.query))
    if not isinstance(tree, query.CompoundQuery):
        return tree
    parts = [all_words(child) for child in tree]
    if not isinstance(tree, SideBySide):
        return type(tree)(_once_each(parts))
    required = [part for place, part in enumerate(parts) if not _is_optional(part, place)]
    only_excludes = all(isinstance(part, query.Not) for part in required)
    return query.And(_once_each(parts if only_excludes else required))


def any_word(tree: query.Query, language: str) -> query.Query:
    """Function words are left out unless there are no others. Conditions still hold."""
    if isinstance(tree, query.Not) or not isinstance(tree, query.CompoundQuery):
        return all_words(tree)
    parts = _once_each([any_word(child, language) for child in tree])
    if not isinstance(tree, SideBySide):
        return type(tree)(parts)
    conditions = [part for part in parts if is_condition(part)]
    wanted = [part for part in parts if not is_condition(part)]
    telling = [part for part in wanted if not is_stop_word(part, language)] or wanted
    if not telling:
        return query.And(conditions)
    return query.And([query.Or(telling), *conditions]) if conditions else query.Or(telling)


def is_condition(part: query.Query) -> bool:
    """Whether it narrows the search, rather than saying what it is about."""
    return isinstance(part, query.Not) or getattr(part, "fieldname", None) in _NARROWING_FIELDS


def is_stop_word(part: query.Query, language: str) -> bool:
    return _text(part) in stop_words_of(language)


def _is_optional(part: query.Query, place: int) -> bool:
    return _text(part) in _NEVER_REQUIRED or (place == 0 and _text(part) in _LEADING_ARTICLES)


def _once_each(parts: Sequence[query.Query]) -> list[query.Query]:
    """A part that is typed n times is looked up once, and weighs n times as much."""
    return [part if n == 1 else part.with_boost(n) for part, n in Counter(parts).items()]


def _text(part: query.Query) -> str | None:
    return part.text if isinstance(part, Word) else None
