"""Parses query text into a Whoosh query tree, with only the syntax that titles seldom contain."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Any

from whoosh import qparser, query

from catalog.analysis.index_values import year_word
from catalog.analysis.standard_numbers import identifier_word
from catalog.analysis.words import is_unspaced, words
from catalog.errors import QueryError
from catalog.index.queries import Word
from catalog.index.schema import INDEX_FIELDS
from catalog.model.languages import language_code

MAX_DEPTH = 20
MAX_PATTERNS = 12
"""Prefixes, fuzzy terms and ranges, each of which stands for many words."""
MAX_CLAUSES = 100
"""Exclusions and groups, each of which may go through every record."""

_SCHEMES = ("isbn", "issn", "doi", "oclc", "lccn", "pmid", "pmcid", "arxiv")
_ALIASES = dict.fromkeys(_SCHEMES, "identifier") | {"authors": "author"}
_PATTERNS = (query.Prefix, query.FuzzyTerm, query.TermRange)
_CLAUSES = (query.CompoundQuery, query.Not)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_SYNTAX = re.compile(r'[:"()*~]|AND|OR|NOT|(?<!\S)-')
_SPACED_FIELD = re.compile(r"^(title|author|subject|year): ", re.IGNORECASE)
_FIELD = rf"(?i)(?<![^\s(-])(?P<text>{'|'.join([*INDEX_FIELDS, *_ALIASES])}):(?=\S)"
_NOT = r"(?<![^\s(])(NOT(?=[\s(])|-(?=[\w\"(]))"
_FUZZY = re.compile(r"(.+)~(\d*)")
_YEARS = re.compile(r"(\d{1,4})?(?:-|–|\.\.)(\d{1,4})?|(\d{1,4})")


class ImplicitAnd(query.And):
    """Clauses with no operator between them. `rewriting` decides whether all must match."""


class _ImplicitAndGroup(qparser.AndGroup):
    qclass = ImplicitAnd
    merging = False


class _QueryParser(qparser.QueryParser):
    def __init__(self) -> None:
        plugins = [
            qparser.FieldsPlugin(_FIELD),
            qparser.PhrasePlugin(r'"(?P<text>[^"]*)"(?P<slop>)'),
            qparser.GroupPlugin(),
            qparser.OperatorsPlugin(Not=_NOT, AndNot=None, AndMaybe=None, Require=None),
        ]
        super().__init__(None, None, plugins, Word, _phrase, _ImplicitAndGroup)

    def term_query(self, fieldname: str | None, text: str, *_: Any, **__: Any) -> query.Query:
        return _term(_field(fieldname), text)


def normalize_query(text: str) -> str:
    """Normalise a query: Unicode NFC, straight quotation marks and single spaces."""
    text = unicodedata.normalize("NFC", text.encode(errors="replace").decode())
    return " ".join(text.translate(_QUOTES).split())


def parse(text: str) -> query.Query:
    """The tree of a normalised query. What makes no sense as syntax is searched as words."""
    if not text:
        return query.Every()
    if _SYNTAX.search(text):
        brackets = (character for character in text if character in "()")
        if max(accumulate(brackets, _deeper, initial=0)) > MAX_DEPTH:
            raise QueryError(f"Brackets can be nested at most {MAX_DEPTH} deep.")
        cleaned = _SPACED_FIELD.sub(r"\1:", re.sub(r"\bNOT NOT ", "", text))
        try:
            return _checked(_parser().parse(cleaned, normalize=False))
        except (AttributeError, IndexError, NotImplementedError, RecursionError):
            pass  # Whoosh trips over operators that have nothing to work on.
    return _checked(ImplicitAnd([_words_query(None, words(chunk)) for chunk in text.split()]))


@cache
def _parser() -> _QueryParser:
    return _QueryParser()


def _deeper(depth: int, bracket: str) -> int:
    return depth + 1 if bracket == "(" else max(0, depth - 1)


def _field(name: str | None) -> str | None:
    return name and _ALIASES.get(name.lower(), name.lower())


def _term(field: str | None, text: str) -> query.Query:
    """The query for one space-delimited term, with its range, `~` or `*` syntax."""
    if field == "year" and (years := year_range(text)):
        return query.TermRange(field, *map(year_word, years))
    if field == "identifier" and (word := identifier_word(text)):
        return query.Term(field, word)
    text = as_indexed(field, text)
    fuzzy = _FUZZY.fullmatch(text)
    found = _words_query(field, words(fuzzy[1] if fuzzy else text)).subqueries
    if found and isinstance(last := found[-1], Word):
        if fuzzy:
            edits = int(fuzzy[2][:2] or (2 if len(last.text) > 4 else 1))
            found[-1] = query.FuzzyTerm(field, last.text, maxdist=min(edits, 2), prefixlength=0)
        elif text.endswith("*"):
            found[-1] = query.Prefix(field, last.text)
    return ImplicitAnd(found)


def as_indexed(field: str | None, value: str) -> str:
    """A field's value as the index has it: a language's name or long code becomes its code."""
    return language_code(value) if field == "language" and len(value) > 2 else value


def year_range(text: str) -> tuple[int, int] | None:
    """The first and last year of `1990`, `1990-2000`, `1990-` or `-2000`."""
    years = _YEARS.fullmatch(text)
    if not years:
        return None
    first, last = sorted((int(years[1] or years[3] or 0), int(years[2] or years[3] or 9999)))
    return first, last


def _phrase(fieldname: str | None, texts: Sequence[str], **_: Any) -> query.Query:
    found = words(" ".join(texts))
    if len(found) > 1:
        return query.Phrase(_field(fieldname), found)
    return query.Term(_field(fieldname), found[0]) if found else ImplicitAnd([])


def _words_query(field: str | None, found: Sequence[str]) -> ImplicitAnd:
    """A clause for each word. A run of characters in an unspaced script becomes a phrase."""
    parts = []
    for unspaced, group in groupby(found, is_unspaced):
        run = list(group)
        parts += [_phrase(field, run)] if unspaced else [Word(field, word) for word in run]
    return ImplicitAnd(parts)


def _checked(tree: query.Query) -> query.Query:
    """The simplified tree. Raises `QueryError` if it has too many patterns or clauses."""
    result = _simplified(tree)
    if result is None:
        return query.NullQuery
    if _count(result, _PATTERNS) > MAX_PATTERNS:
        raise QueryError(f"A query can have at most {MAX_PATTERNS} terms with *, ~ or a range.")
    if _count(result, _CLAUSES) > MAX_CLAUSES:
        raise QueryError(f"A query can have at most {MAX_CLAUSES} exclusions and groups.")
    return result


def _simplified(tree: query.Query) -> query.Query | None:
    """The tree without empty clauses and needless nesting, or None if nothing is left."""
    if isinstance(tree, query.Not):
        inner = _simplified(tree.query)
        return None if inner is None else query.Not(inner)
    if not isinstance(tree, query.CompoundQuery):
        return None if tree is query.NullQuery else tree
    parts: list[query.Query] = []
    for child in tree:
        if (part := _simplified(child)) is not None:
            parts += part.subqueries if type(part) is type(tree) else [part]
    return type(tree)(parts) if len(parts) > 1 else next(iter(parts), None)


def _count(tree: query.Query, kinds: tuple[type, ...]) -> int:
    below = tree.children() if isinstance(tree, _CLAUSES) else ()
    return isinstance(tree, kinds) + sum(_count(child, kinds) for child in below)
