"""Near misses and "did you mean", the follow-up searches for a query that found little."""

from collections.abc import Sequence
from dataclasses import replace

from catalog.search.context import SearchContext, parse_request
from catalog.search.known_items import MAIN_TITLE
from catalog.search.matching import MatchResult, match
from catalog.search.request import MAX_QUERY_LENGTH
from catalog.search.rescorers import Rescorer, rescore
from catalog.search.results import Hit, hits_of

_FEW_MATCHES = 10


def near_misses(
    context: SearchContext, matched: MatchResult, rescorers: Sequence[Rescorer]
) -> list[Hit]:
    """The best records that have some of the query's words, but not all."""
    request = context.request
    if request.any or request.offset or not _found_little(context, matched):
        return []
    relaxed = replace(context, request=replace(request, any=True))
    misses = rescore(relaxed, match(relaxed), rescorers).matches.without(matched.matches.docs)
    return hits_of(context.snapshot.index, misses.best(request.limit))


def did_you_mean(context: SearchContext, matched: MatchResult) -> str | None:
    """The query with its spelling corrected, if that has more matches."""
    from catalog.search.spelling import correct_spelling

    if not (context.request.any or _found_little(context, matched)):
        return None
    corrected = correct_spelling(context.evaluator, context.text, context.parsed)
    if corrected is None:
        return None
    request = replace(context.request, query=corrected[:MAX_QUERY_LENGTH])
    retried = match(parse_request(context.snapshot, request))
    return corrected if len(retried.matches.docs) > len(matched.matches.docs) else None


def _found_little(context: SearchContext, matched: MatchResult) -> bool:
    """Whether there are few matches, and none has the query as its title or main title."""
    docs = matched.matches.docs
    if len(docs) >= _FEW_MATCHES:
        return False
    return bool(context.known_items.tiers.within(docs).scores.max(initial=0) < MAIN_TITLE)
