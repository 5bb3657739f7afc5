"""A search from end to end: narrow, rank the topics, rank the records, count."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.analysis.words import words
from catalog.index.evaluator import Evaluator
from catalog.index.matches import Matches
from catalog.search import rescorers, rewriting
from catalog.search.facets import count_facets, filtered_docs, topic_facet
from catalog.search.known_items import MAIN_TITLE, KnownItems
from catalog.search.parser import tidy
from catalog.search.request import MAX_QUERY_LENGTH, Request
from catalog.search.results import Hit, Results, TopicHit, hits_of
from catalog.search.sorting import first_in_order
from catalog.search.topic_ranking import TopicRanker
from catalog.snapshot import Snapshot
from catalog.support.arrays import Floats, Ints, locate
from catalog.topics.hierarchy import ROOT

FEW = 10
"""With fewer matches than this, a reader is offered near misses and a respelling."""
_HITS_OF_A_TOPIC = 3
_SMALL_TOPIC = 20
"""With this many matches to each of its records, a topic is quicker to look up than to filter."""


@dataclass(frozen=True)
class _Answer:
    matches: Matches
    scanned: Ints | None
    """The docs that were searched. None stands for all."""
    ranker: TopicRanker
    counts: Ints
    scores: Floats
    """Of each topic that holds a match."""


class Search:
    """One request against one snapshot. Each step is worked out when it is first needed."""

    def __init__(self, snapshot: Snapshot, request: Request) -> None:
        self.snapshot, self.request = snapshot, request
        self.index, self.tree = snapshot.index, snapshot.tree
        self.scope = ROOT if request.topic is None else self.tree.position(request.topic)
        self.known = KnownItems(self.index, tidy(request.query))
        self.parsed = self.known.tree()
        self.evaluator = Evaluator(self.index)

    def results(self) -> Results:
        answer = self._answer
        counts = answer.counts * self.tree.is_shown
        offered = answer.ranker.offered(self.scope, counts, answer.scores)
        facets = count_facets(self.index, answer.matches.docs)
        return Results(
            total=len(answer.matches.docs),
            topics=[self._topic_hit(position, int(counts[position])) for position in offered],
            hits=hits_of(self.index, self.page()),
            facets={"topic": topic_facet(self.tree, self.scope, counts)} | facets,
            scanned=self._size(answer.scanned),
            in_scope=self._size(self._narrowed),
            _near_misses=self._near_misses,
            _did_you_mean=self._did_you_mean,
        )

    def page(self) -> Matches:
        """The matches that were asked for, in order."""
        matches, request = self._answer.matches, self.request
        first = first_in_order(self.index, matches, request.sort, request.offset + request.limit)
        return matches.where(first[request.offset :])

    @cached_property
    def _narrowed(self) -> Ints | None:
        """The docs that the topic and the filters allow. None stands for all."""
        docs = None if self.scope == ROOT else self.tree.docs(self.scope)
        for facet, value in self.request.filters:
            docs = _both(docs, filtered_docs(self.index, facet, value))
        return docs

    @cached_property
    def _answer(self) -> _Answer:
        return self._run(self.request.any)

    def _run(self, any_word: bool) -> _Answer:
        if any_word:
            tree = rewriting.any_word(self.parsed, self.index.language)
        else:
            tree = rewriting.all_words(self.parsed)
        ranker = TopicRanker(self.snapshot, self.evaluator, tree)
        within = self._narrowed
        budget = (self.request.scan or 1) * len(self.index)
        if budget < self._size(within) and ranker.words and len(self.tree) > 1:
            leaves = ranker.best_leaves(self.scope, budget, all_words=not any_word)
            within = _both(within, self.tree.docs_in(leaves))

        matches = self.evaluator.run(tree, within)
        counts = self.tree.counts(matches.docs)
        held, scores = counts.nonzero()[0], np.zeros(len(counts), np.float32)
        scores[held] = ranker.scores(held)
        if not self.known.text:
            matches = self._most_typical_first(matches)
        elif len(matches.docs):
            of_homes = scores.take(self.tree.homes.take(matches.docs))
            matches = rescorers.with_topic_scores(matches, of_homes)
            if any_word:
                matches = rescorers.with_feedback(matches, self.evaluator)
            matches = self.known.lifted(matches)
        return _Answer(matches, within, ranker, counts, scores)

    def _most_typical_first(self, matches: Matches) -> Matches:
        """A topic's most typical records are those that best answer its keywords."""
        keywords = words(" ".join(self.tree.keywords(self.scope)))
        weights = {word: 1 / (rank + 2) for rank, word in enumerate(keywords)}
        return matches.plus(self.evaluator.run(rescorers.weighted_words(weights), matches.docs))

    def _topic_hit(self, position: int, count: int) -> TopicHit:
        tree, matches = self.tree, self._answer.matches
        *above, label = (tree.labels[at] for at in tree.hierarchy.path(position))
        if tree.sizes[position] * _SMALL_TOPIC < len(matches.docs):
            own = matches.within(tree.docs(position))
        else:
            own = matches.where(tree.holds(position, matches.docs))
        best = hits_of(self.index, own.best(_HITS_OF_A_TOPIC))
        return TopicHit(tree.id(position), label, count, tuple(above), best)

    def _near_misses(self) -> list[Hit]:
        if self.request.any or self.request.offset or not self._found_little():
            return []
        misses = self._run(any_word=True).matches.without(self._answer.matches.docs)
        return hits_of(self.index, misses.best(self.request.limit))

    def _did_you_mean(self) -> str | None:
        """A respelling is offered only if it finds more."""
        from catalog.search.spelling import respell

        if not (self.request.any or self._found_little()):
            return None
        respelt = respell(self.evaluator, self.known.text, self.parsed)
        if respelt is None:
            return None
        other = Search(self.snapshot, replace(self.request, query=respelt[:MAX_QUERY_LENGTH]))
        return respelt if len(other._answer.matches.docs) > len(self._answer.matches.docs) else None

    def _found_little(self) -> bool:
        """Few matches, and none of them the very title that was asked for."""
        docs = self._answer.matches.docs
        return len(docs) < FEW and self.known.ranks.within(docs).scores.max(initial=0) < MAIN_TITLE

    def _size(self, docs: Ints | None) -> int:
        return len(self.index) if docs is None else len(docs)


def _both(docs: Ints | None, others: Ints) -> Ints:
    return others if docs is None else docs[locate(others, docs)[0]]
