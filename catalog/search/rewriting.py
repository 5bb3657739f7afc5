"""Rewrites a parsed query so that it requires either all of its words or any of them."""

from collections import Counter
from collections.abc import Sequence

from whoosh import query

from catalog.analysis.stop_words import stop_words_of
from catalog.index.queries import Word
from catalog.index.schema import INDEX_FIELDS
from catalog.search.parser import ImplicitAnd

_NEVER_REQUIRED = ("the", "and")
"""Readers add and drop these freely: "The Lantern Keepers", "Pride & Prejudice"."""
_LEADING_ARTICLES = ("a", "an")
_FILTER_FIELDS = tuple(name for name, field in INDEX_FIELDS.items() if field.is_filter)


def all_words(tree: query.Query) -> query.Query:
    """Require every clause, except "the", "and" and a leading "a" or "an"."""
    if isinstance(tree, query.Not):
        return query.Not(all_words(tree.query))
    if not isinstance(tree, query.CompoundQuery):
        return tree
    clauses = [all_words(child) for child in tree]
    if not isinstance(tree, ImplicitAnd):
        return type(tree)(_deduplicated(clauses))
    required = [
        clause for position, clause in enumerate(clauses) if not _is_optional(clause, position)
    ]
    only_excludes = all(isinstance(clause, query.Not) for clause in required)
    return query.And(_deduplicated(clauses if only_excludes else required))


def any_word(tree: query.Query, language: str) -> query.Query:
    """Require any one clause, and all filters. Stop words count only if there are no others."""
    if isinstance(tree, query.Not) or not isinstance(tree, query.CompoundQuery):
        return all_words(tree)
    clauses = _deduplicated([any_word(child, language) for child in tree])
    if not isinstance(tree, ImplicitAnd):
        return type(tree)(clauses)
    filters = [clause for clause in clauses if is_filter(clause)]
    optional = [clause for clause in clauses if not is_filter(clause)]
    content = [clause for clause in optional if not is_stop_word(clause, language)] or optional
    if not content:
        return query.And(filters)
    return query.And([query.Or(content), *filters]) if filters else query.Or(content)


def is_filter(clause: query.Query) -> bool:
    """Whether the clause only narrows the search: an exclusion, or a field such as `year`."""
    return isinstance(clause, query.Not) or getattr(clause, "fieldname", None) in _FILTER_FIELDS


def is_stop_word(clause: query.Query, language: str) -> bool:
    return _text(clause) in stop_words_of(language)


def _is_optional(clause: query.Query, position: int) -> bool:
    return _text(clause) in _NEVER_REQUIRED or (
        position == 0 and _text(clause) in _LEADING_ARTICLES
    )


def _deduplicated(clauses: Sequence[query.Query]) -> list[query.Query]:
    """A clause that is typed n times is looked up once, and weighs n times as much."""
    return [clause if n == 1 else clause.with_boost(n) for clause, n in Counter(clauses).items()]


def _text(clause: query.Query) -> str | None:
    return clause.text if isinstance(clause, Word) else None
