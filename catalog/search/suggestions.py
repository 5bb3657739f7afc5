"""Autocomplete: suggests topics, authors and titles for a partly typed query."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from whoosh import query

from catalog.analysis.words import is_unspaced, words
from catalog.index.evaluator import QueryEvaluator
from catalog.index.matches import Matches
from catalog.search.facets import most_common_values
from catalog.search.results import hits_of
from catalog.snapshot import Snapshot
from catalog.topics.tree import Tree

_TOPICS, _AUTHORS, _TITLES = 3, 3, 6
_MAX_WORDS = 12
_CANDIDATES = 50


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["topic", "author", "title"]
    text: str
    id: str | None = None
    """The topic's or the record's id."""
    count: int | None = None


def suggest(snapshot: Snapshot, typed: str) -> list[Suggestion]:
    """The last word is taken as a prefix. A single letter gets no suggestions."""
    typed_words = words(typed[:200])[:_MAX_WORDS]
    if not typed_words or (len("".join(typed_words)) < 2 and not is_unspaced(typed_words[0])):
        return []
    return [
        *_topics(snapshot.tree, typed_words),
        *_authors(snapshot, typed_words),
        *_titles(snapshot, typed_words),
    ]


def _topics(tree: Tree, typed_words: list[str]) -> list[Suggestion]:
    longest = f" {max(typed_words, key=len)}"
    folded = _folded_labels(tree)
    fitting = [
        topic
        for topic, label in enumerate(folded)
        if longest in label and _completes(typed_words, label.split())
    ]
    # Among topics with the same label, the largest overwrites the others.
    smallest_first = sorted(fitting, key=tree.sizes.__getitem__)
    by_label = {folded[topic]: topic for topic in smallest_first if tree.sizes[topic]}
    best = sorted(by_label.values(), key=lambda topic: -tree.sizes[topic])[:_TOPICS]
    return [
        Suggestion("topic", tree.labels[topic], tree.id(topic), int(tree.sizes[topic]))
        for topic in best
    ]


def _authors(snapshot: Snapshot, typed_words: list[str]) -> list[Suggestion]:
    docs = _matching(snapshot, "author", typed_words).docs
    with_coauthors = most_common_values(snapshot.index, "author", docs, _CANDIDATES)
    names = (name for name in with_coauthors if _completes(typed_words, words(name.value)))
    return [Suggestion("author", name.value, count=name.count) for name in names][:_AUTHORS]


def _titles(snapshot: Snapshot, typed_words: list[str]) -> list[Suggestion]:
    """Short titles first, and before them those that start with what was typed."""
    matches = _matching(snapshot, "title", typed_words)
    hits = hits_of(snapshot.index, matches.best(_CANDIDATES))
    folded = {" ".join(words(hit.title)): hit for hit in reversed(hits)}
    starts = " ".join(typed_words), " ".join(["the", *typed_words])
    order = sorted(folded, key=lambda title: (not title.startswith(starts), -folded[title].score))
    return [Suggestion("title", folded[title].title, folded[title].id) for title in order[:_TITLES]]


def _matching(snapshot: Snapshot, field: str, typed_words: list[str]) -> Matches:
    parts = [
        *(query.Term(field, word) for word in typed_words[:-1]),
        query.Prefix(field, typed_words[-1]),
    ]
    return QueryEvaluator(snapshot.index).run(query.And(parts))


def _completes(typed_words: list[str], candidate_words: list[str]) -> bool:
    return set(typed_words[:-1]) <= set(candidate_words) and any(
        word.startswith(typed_words[-1]) for word in candidate_words
    )


@lru_cache(maxsize=1)
def _folded_labels(tree: Tree) -> list[str]:
    return [
        f" {' '.join(words(label))}" if tree.kind(topic) == "topic" and tree.is_shown[topic] else ""
        for topic, label in enumerate(tree.labels)
    ]
