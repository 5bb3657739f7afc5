"""A search from end to end: narrow, rank the topics, rank the records, count."""

from dataclasses import replace
from functools import cached_property

from catalog.arrays import Ints, best_first, locate
from catalog.index.evaluator import Evaluator
from catalog.index.matches import Matches
from catalog.index.words import words
from catalog.search import meaning, ranking
from catalog.search.facets import count_facets, holders, topic_facet
from catalog.search.known import MAIN_TITLE, KnownItems
from catalog.search.levels import TopicScores
from catalog.search.parser import tidy
from catalog.search.request import MAX_QUERY_LENGTH, Request
from catalog.search.results import Hit, Results, TopicHit, hits_of
from catalog.search.sorting import first_in_order
from catalog.snapshot import Snapshot
from catalog.topics.outline import ROOT

FEW = 10
"""With fewer matches than this, a reader is offered near misses and a respelling."""
_HITS_OF_A_TOPIC = 3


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
        matches, scanned, topics = self._answer
        counts = self.tree.counts(matches.docs)
        offered = topics.offered(self.scope, counts)
        return Results(
            total=len(matches.docs),
            topics=[self._topic_hit(position, int(counts[position])) for position in offered],
            hits=hits_of(self.index, self.page()),
            facets={"topic": topic_facet(self.tree, self.scope, counts)}
            | count_facets(self.index, matches.docs),
            scanned=self._size(scanned),
            in_scope=self._size(self._narrowed),
            _near_misses=self._near_misses,
            _did_you_mean=self._did_you_mean,
        )

    def page(self) -> Matches:
        """The matches that were asked for, in order."""
        matches, request = self._answer[0], self.request
        first = first_in_order(self.index, matches, request.sort, request.offset + request.limit)
        return matches.where(first[request.offset :])

    @cached_property
    def _narrowed(self) -> Ints | None:
        """The docs that the topic and the filters allow. None stands for all."""
        docs = None if self.scope == ROOT else self.tree.docs(self.scope)
        for facet, value in self.request.filters:
            docs = _both(docs, holders(self.index, facet, value))
        return docs

    @cached_property
    def _answer(self) -> tuple[Matches, Ints | None, TopicScores]:
        return self._run(self.request.any)

    def _run(self, any_word: bool) -> tuple[Matches, Ints | None, TopicScores]:
        """The scored matches, the docs that were scanned for them, and the topics' scores."""
        tree = (
            meaning.any_word(self.parsed, self.index.language)
            if any_word
            else meaning.all_words(self.parsed)
        )
        topics = TopicScores(self.snapshot, self.evaluator, tree)
        within = self._narrowed
        budget = (self.request.scan or 1) * len(self.index)
        if budget < self._size(within) and topics.scores.any():
            within = _both(
                within, self.tree.docs_in(topics.best_leaves(self.scope, budget, not any_word))
            )

        matches = self.evaluator.run(tree, within)
        if not self.known.text:
            return self._most_typical_first(matches), within, topics
        if len(matches.docs) > 1:
            matches = ranking.with_topic_scores(matches, topics)
            if any_word:
                matches = ranking.with_feedback(matches, self.evaluator)
        return self.known.lifted(matches), within, topics

    def _most_typical_first(self, matches: Matches) -> Matches:
        """A topic's most typical records are those that best answer its keywords."""
        keywords = words(" ".join(self.tree.keywords(self.scope)))
        weights = {word: 1 / (rank + 2) for rank, word in enumerate(keywords)}
        return matches.plus(self.evaluator.run(ranking.weighted_words(weights), matches.docs))

    def _topic_hit(self, position: int, count: int) -> TopicHit:
        tree, matches = self.tree, self._answer[0]
        *above, label = (tree.labels[at] for at in tree.outline.path(position))
        own = matches.where(tree.holds(position, matches.docs))
        best = hits_of(self.index, own.where(best_first(own.scores, _HITS_OF_A_TOPIC)))
        return TopicHit(tree.id(position), label, count, tuple(above), best)

    def _near_misses(self) -> list[Hit]:
        if self.request.any or self.request.offset or not self._found_little():
            return []
        misses = self._run(any_word=True)[0].without(self._answer[0].docs)
        return hits_of(self.index, misses.where(best_first(misses.scores, self.request.limit)))

    def _did_you_mean(self) -> str | None:
        """A respelling is offered only if it finds more."""
        from catalog.search.spelling import respell

        if not (self.request.any or self._found_little()):
            return None
        respelt = respell(self.evaluator, self.known.text, self.parsed)
        if respelt is None:
            return None
        other = Search(self.snapshot, replace(self.request, query=respelt[:MAX_QUERY_LENGTH]))
        return respelt if len(other._answer[0].docs) > len(self._answer[0].docs) else None

    def _found_little(self) -> bool:
        """Few matches, and none of them the very title that was asked for."""
        docs = self._answer[0].docs
        return len(docs) < FEW and self.known.ranks.within(docs).scores.max(initial=0) < MAIN_TITLE

    def _size(self, docs: Ints | None) -> int:
        return len(self.index) if docs is None else len(docs)


def _both(docs: Ints | None, others: Ints) -> Ints:
    return others if docs is None else docs[locate(others, docs)[0]]
