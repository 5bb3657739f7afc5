"""What words side by side ask for: all of them, or any."""

from whoosh import query

from catalog.index.queries import Word
from catalog.index.stopwords import function_words
from catalog.search.parser import SideBySide

_NEVER_REQUIRED = ("the", "and")
"""Readers add and drop these freely: "The Lantern Keepers", "Pride & Prejudice"."""
_LEADING_ARTICLES = ("a", "an")


def all_words(tree: query.Query) -> query.Query:
    if isinstance(tree, query.Not):
        return query.Not(all_words(tree.query))
    if not isinstance(tree, query.CompoundQuery):
        return tree
    parts = [all_words(child) for child in tree]
    if not isinstance(tree, SideBySide):
        return type(tree)(parts)
    required = [
        part
        for place, part in enumerate(parts)
        if not (_text(part) in _NEVER_REQUIRED or (place == 0 and _text(part) in _LEADING_ARTICLES))
    ]
    return query.And(required if any(not isinstance(p, query.Not) for p in required) else parts)


def any_word(tree: query.Query, language: str) -> query.Query:
    """Function words are left out unless there are no others. Exclusions and fields still hold."""
    if isinstance(tree, query.Not) or not isinstance(tree, query.CompoundQuery):
        return all_words(tree)
    parts = [any_word(child, language) for child in tree]
    if not isinstance(tree, SideBySide):
        return type(tree)(parts)
    conditions = [part for part in parts if _is_condition(part)]
    wanted = [part for part in parts if not _is_condition(part)]
    telling = [part for part in wanted if _text(part) not in function_words(language)] or wanted
    if not telling:
        return query.And(conditions)
    return query.And([query.Or(telling), *conditions]) if conditions else query.Or(telling)


def _is_condition(part: query.Query) -> bool:
    return isinstance(part, query.Not) or getattr(part, "fieldname", "") in (
        "year",
        "language",
        "type",
    )


def _text(part: query.Query) -> str | None:
    return part.text if isinstance(part, Word) else None
