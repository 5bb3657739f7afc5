"""The query language: Whoosh's parser, with only the syntax that titles seldom contain."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Any

from whoosh import qparser, query

from catalog.errors import QueryError
from catalog.index.fields import FIELDS
from catalog.index.queries import Word
from catalog.index.words import is_unspaced, words

MAX_DEPTH = 20

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_FIELD = rf"(?<![^\s(-])(?P<text>{'|'.join(FIELDS)}):(?=\S)"
_NOT = r"(?<![^\s(])(NOT(?=[\s(])|-(?=[\w\"(]))"


class SideBySide(query.And):
    """Parts with no operator between them. Whether all must match is up to the search."""


class _Group(qparser.AndGroup):
    qclass = SideBySide


class _Parser(qparser.QueryParser):
    def __init__(self) -> None:
        plugins = [
            qparser.FieldsPlugin(_FIELD),
            qparser.PhrasePlugin(r'"(?P<text>[^"]*)"(?P<slop>)'),
            qparser.PrefixPlugin(r'(?<![^\s(:-])(?P<text>[^\s*():"-]+)[*](?![^\s)])'),
            qparser.GroupPlugin(),
            qparser.OperatorsPlugin(Not=_NOT, AndNot=None, AndMaybe=None, Require=None),
        ]
        super().__init__(None, None, plugins, Word, _phrase, _Group)

    def term_query(self, fieldname: str | None, text: str, termclass: type, **_: Any) -> Any:
        parts = _parts(fieldname, words(text))
        if parts and termclass is query.Prefix and isinstance(parts[-1], Word):
            parts[-1] = query.Prefix(fieldname, parts[-1].text)
        return parts[0] if len(parts) == 1 else SideBySide(parts)


def parse(text: str, any_word: bool = False) -> query.Query:
    """Never fails but on a stated limit: what makes no sense as syntax is searched as words."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_QUOTES).split())
    if not text:
        return query.Every()
    depths = accumulate((mark for mark in text if mark in "()"), _deeper, initial=0)
    if max(depths) > MAX_DEPTH:
        raise QueryError(f"Brackets can be nested at most {MAX_DEPTH} deep.")
    try:
        tree = _settled(_parser().parse(text, normalize=False), any_word)
    except (AttributeError, IndexError, NotImplementedError, RecursionError):
        tree = _settled(SideBySide(_parts(None, words(text))), any_word)
    return query.NullQuery if tree is None else tree


@cache
def _parser() -> _Parser:
    return _Parser()


def _deeper(depth: int, bracket: str) -> int:
    return depth + 1 if bracket == "(" else max(0, depth - 1)


def _phrase(fieldname: str | None, pieces: Sequence[str], **_: Any) -> query.Query:
    found = words(" ".join(pieces))
    if len(found) > 1:
        return query.Phrase(fieldname, found)
    return query.Term(fieldname, found[0]) if found else SideBySide([])


def _parts(fieldname: str | None, found: Sequence[str]) -> list[query.Query]:
    """A run of characters in a script without spaces must be found as it stands."""
    parts = []
    for unspaced, group in groupby(found, is_unspaced):
        run = list(group)
        parts += [_phrase(fieldname, run)] if unspaced else [Word(fieldname, w) for w in run]
    return parts


def _settled(tree: query.Query, any_word: bool) -> query.Query | None:
    """The tree without its empty parts, and with each `SideBySide` made all or any."""
    if isinstance(tree, query.Not):
        inner = _settled(tree.query, False)
        return None if inner is None else query.Not(inner)
    if not isinstance(tree, query.CompoundQuery):
        return None if tree is query.NullQuery else tree
    parts = [part for child in tree if (part := _settled(child, any_word)) is not None]
    if len(parts) <= 1:
        return parts[0] if parts else None
    if not isinstance(tree, SideBySide):
        return type(tree)(parts)
    excluded = [part for part in parts if isinstance(part, query.Not)]
    wanted = [part for part in parts if not isinstance(part, query.Not)]
    if any_word and wanted:
        return query.And([query.Or(wanted), *excluded]) if excluded else query.Or(wanted)
    return query.And(parts)
