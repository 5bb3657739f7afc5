"""Adds the stemmed `Word` query to Whoosh's query types, and lists the leaves of a query.

A field name of None means the default fields.
"""

from collections.abc import Iterator
from typing import Any

from whoosh import query


class Word(query.Query):
    """A folded word in any of its inflections."""

    def __init__(self, fieldname: str | None, text: str, boost: float = 1.0) -> None:
        self.fieldname, self.text, self.boost = fieldname, text, boost

    def __repr__(self) -> str:
        return f"Word({self.fieldname!r}, {self.text!r})"

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Word) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.fieldname, self.text, self.boost))


def positive_leaves(tree: query.Query) -> Iterator[query.Query]:
    """The words, phrases and patterns that a query asks for, without those that it excludes."""
    if isinstance(tree, query.CompoundQuery):
        for child in tree.subqueries[: 1 if isinstance(tree, query.AndNot) else None]:
            yield from positive_leaves(child)
    elif not isinstance(tree, query.Not):
        yield tree
