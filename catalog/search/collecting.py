"""Search stage 4, collect: turns scored matches into a page of hits, topics and facet counts."""

from collections.abc import Callable

from catalog.index.matches import Matches
from catalog.search.context import SearchContext
from catalog.search.facets import count_facets, topic_facet
from catalog.search.matching import MatchResult
from catalog.search.results import Hit, Results, TopicHit, hits_of
from catalog.search.sorting import first_in_order
from catalog.snapshot import Snapshot

_HITS_PER_TOPIC = 3


def collect_page(context: SearchContext, ranked: MatchResult) -> Matches:
    """The matches from the request's `offset` up to its `limit`, in its sort order."""
    index, request = context.snapshot.index, context.request
    first = first_in_order(index, ranked.matches, request.sort, request.offset + request.limit)
    return ranked.matches.where(first[request.offset :])


def collect_results(
    context: SearchContext,
    ranked: MatchResult,
    near_misses: Callable[[], list[Hit]],
    did_you_mean: Callable[[], str | None],
) -> Results:
    snapshot, matches = context.snapshot, ranked.matches
    counts = ranked.topic_counts * snapshot.tree.is_shown
    topics = ranked.topic_ranker.best_topics(context.scope, counts, ranked.topic_scores)
    facets = count_facets(snapshot.index, matches.docs)
    return Results(
        total=len(matches.docs),
        topics=[_topic_hit(snapshot, matches, topic, int(counts[topic])) for topic in topics],
        hits=hits_of(snapshot.index, collect_page(context, ranked)),
        facets={"topic": topic_facet(snapshot.tree, context.scope, counts)} | facets,
        scanned=context.size_of(ranked.scanned),
        in_scope=context.size_of(context.allowed),
        _near_misses=near_misses,
        _did_you_mean=did_you_mean,
    )


def _topic_hit(snapshot: Snapshot, matches: Matches, position: int, count: int) -> TopicHit:
    tree = snapshot.tree
    *ancestors, label = (tree.labels[topic] for topic in tree.hierarchy.path(position))
    in_topic = matches.where(tree.contains(position, matches.docs))
    best = hits_of(snapshot.index, in_topic.best(_HITS_PER_TOPIC))
    return TopicHit(tree.id(position), label, count, tuple(ancestors), best)
