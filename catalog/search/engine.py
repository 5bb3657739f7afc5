"""Runs a search as four stages: parse, match, rescore and collect."""

from collections.abc import Sequence
from functools import partial

from catalog.index.matches import Matches
from catalog.search.collecting import collect_page, collect_results
from catalog.search.context import parse_request
from catalog.search.fallbacks import did_you_mean, near_misses
from catalog.search.matching import match
from catalog.search.request import Request
from catalog.search.rescorers import RESCORERS, Rescorer, rescore
from catalog.search.results import Results
from catalog.snapshot import Snapshot


class Search:
    """One request against one snapshot. `results` and `page` are two ways to collect it."""

    def __init__(
        self, snapshot: Snapshot, request: Request, rescorers: Sequence[Rescorer] = RESCORERS
    ) -> None:
        self._rescorers = rescorers
        self._context = parse_request(snapshot, request)
        matched = match(self._context)
        self._ranked = rescore(self._context, matched, rescorers)

    def results(self) -> Results:
        """Hits, topics and facets. Near misses and spelling are computed only if they are read."""
        return collect_results(
            self._context,
            self._ranked,
            near_misses=partial(near_misses, self._context, self._ranked, self._rescorers),
            did_you_mean=partial(did_you_mean, self._context, self._ranked),
        )

    def page(self) -> Matches:
        """Only the requested page of docs, in order."""
        return collect_page(self._context, self._ranked)
