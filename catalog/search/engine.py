"""A search from end to end: narrow, rank the topics, rank the records, count."""

import numpy as np
from whoosh import query

from catalog.arrays import Ints, best_first, locate
from catalog.ids import RECORD_IDS
from catalog.index.evaluator import Evaluator
from catalog.index.matches import Matches
from catalog.index.queries import Word
from catalog.index.words import words
from catalog.search.facets import count_facets, holders
from catalog.search.levels import TopicScores
from catalog.search.parser import parse
from catalog.search.request import Request
from catalog.search.results import Hit, Results, TopicHit
from catalog.snapshot import Snapshot
from catalog.topics.outline import ROOT


def search(snapshot: Snapshot, request: Request) -> Results:
    index, tree = snapshot.index, snapshot.tree
    scope = ROOT if request.topic is None else tree.position(request.topic)
    within = None if scope == ROOT else tree.docs(scope)
    for facet, value in request.filters:
        within = _both(within, holders(index, facet, value))
    in_scope = len(index) if within is None else len(within)

    parsed = parse(request.query, request.any)
    evaluator = Evaluator(index)
    topics = TopicScores(snapshot, evaluator, parsed)
    if request.scan and request.scan * len(index) < in_scope and topics.scores.any():
        leaves = topics.best_leaves(scope, request.scan * len(index), not request.any)
        within = _both(within, tree.docs_in(leaves))

    matches = evaluator.run(parsed, within)
    if not request.query.strip() and scope != ROOT:
        matches = matches.plus(evaluator.run(_typical_of(tree.keywords(scope)), matches.docs))
    counts = tree.counts(matches.docs)
    return Results(
        total=len(matches.docs),
        topics=[_topic_hit(snapshot, at, int(counts[at])) for at in topics.offered(scope, counts)],
        hits=_page(snapshot, matches, request),
        facets=count_facets(index, matches.docs),
        scanned=len(index) if within is None else len(within),
        in_scope=in_scope,
    )


def _both(docs: Ints | None, others: Ints) -> Ints:
    return others if docs is None else docs[locate(others, docs)[0]]


def _typical_of(keywords: list[str]) -> query.Query:
    """A topic's most typical records are those that best answer its keywords."""
    found = words(" ".join(keywords))
    return query.Or([Word(None, word, boost=1 / (rank + 2)) for rank, word in enumerate(found)])


def _page(snapshot: Snapshot, matches: Matches, request: Request) -> list[Hit]:
    hits = []
    page = matches.where(
        best_first(matches.scores, request.offset + request.limit)[request.offset :]
    )
    for doc, score in zip(
        page.docs.tolist(), np.round(page.scores.tolist(), 4).tolist(), strict=True
    ):
        segment, own = snapshot.index.segment_of(doc)
        id = RECORD_IDS.of(segment.numbers[own])
        hits.append(Hit(id, segment.source_ids[own], segment.titles[own], score))
    return hits


def _topic_hit(snapshot: Snapshot, position: int, count: int) -> TopicHit:
    tree = snapshot.tree
    *above, label = (tree.labels[at] for at in tree.outline.path(position))
    return TopicHit(tree.id(position), label, count, tuple(above))
