"""Titles, authors and topics for what has been typed so far."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from whoosh import query

from catalog.analysis.words import is_unspaced, words
from catalog.index.evaluator import Evaluator
from catalog.index.matches import Matches
from catalog.search.facets import commonest
from catalog.search.results import hits_of
from catalog.snapshot import Snapshot
from catalog.topics.tree import Tree

_TOPICS, _AUTHORS, _TITLES = 3, 3, 6
_MOST_WORDS = 12
_CANDIDATES = 50


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["topic", "author", "title"]
    text: str
    id: str | None = None
    """Of the topic or the record."""
    count: int | None = None


def suggest(snapshot: Snapshot, typed: str) -> list[Suggestion]:
    """The last word may be unfinished. One letter alone says too little."""
    found = words(typed[:200])[:_MOST_WORDS]
    if not found or (len("".join(found)) < 2 and not is_unspaced(found[0])):
        return []
    return [*_topics(snapshot.tree, found), *_authors(snapshot, found), *_titles(snapshot, found)]


def _topics(tree: Tree, found: list[str]) -> list[Suggestion]:
    longest = f" {max(found, key=len)}"
    plain = _plain_labels(tree)
    fitting = [
        at for at, label in enumerate(plain) if longest in label and _fits(found, label.split())
    ]
    # Of topics with one name, the largest is the last to be written.
    smallest_first = sorted(fitting, key=tree.sizes.__getitem__)
    by_label = {plain[at]: at for at in smallest_first if tree.sizes[at]}
    best = sorted(by_label.values(), key=lambda at: -tree.sizes[at])[:_TOPICS]
    return [Suggestion("topic", tree.labels[at], tree.id(at), int(tree.sizes[at])) for at in best]


def _authors(snapshot: Snapshot, found: list[str]) -> list[Suggestion]:
    docs = _matching(snapshot, "author", found).docs
    with_coauthors = commonest(snapshot.index, "author", docs, _CANDIDATES)
    names = (name for name in with_coauthors if _fits(found, words(name.value)))
    return [Suggestion("author", name.value, count=name.count) for name in names][:_AUTHORS]


def _titles(snapshot: Snapshot, found: list[str]) -> list[Suggestion]:
    """Short titles first, and before them those that start with what was typed."""
    matches = _matching(snapshot, "title", found)
    hits = hits_of(snapshot.index, matches.best(_CANDIDATES))
    plain = {" ".join(words(hit.title)): hit for hit in reversed(hits)}
    starts = " ".join(found), " ".join(["the", *found])
    order = sorted(plain, key=lambda title: (not title.startswith(starts), -plain[title].score))
    return [Suggestion("title", plain[title].title, plain[title].id) for title in order[:_TITLES]]


def _matching(snapshot: Snapshot, field: str, found: list[str]) -> Matches:
    parts = [*(query.Term(field, word) for word in found[:-1]), query.Prefix(field, found[-1])]
    return Evaluator(snapshot.index).run(query.And(parts))


def _fits(found: list[str], held: list[str]) -> bool:
    return set(found[:-1]) <= set(held) and any(word.startswith(found[-1]) for word in held)


@lru_cache(maxsize=1)
def _plain_labels(tree: Tree) -> list[str]:
    return [
        f" {' '.join(words(label))}" if tree.kind(at) == "topic" and tree.is_shown[at] else ""
        for at, label in enumerate(tree.labels)
    ]
