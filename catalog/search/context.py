"""Search stage 1, parse: turns a request into a query tree and the set of docs to search."""

from dataclasses import dataclass

from whoosh import query

from catalog.index.evaluator import QueryEvaluator
from catalog.search.facets import filtered_docs
from catalog.search.known_items import KnownItems
from catalog.search.parser import normalize_query
from catalog.search.request import Request
from catalog.snapshot import Snapshot
from catalog.support.arrays import Ints, locate
from catalog.topics.hierarchy import ROOT


@dataclass(frozen=True, eq=False)
class SearchContext:
    """A parsed request, which every later stage reads."""

    snapshot: Snapshot
    request: Request
    text: str
    """The normalised query. It is empty when a topic or the whole catalog is browsed."""
    parsed: query.Query
    """The query tree, before it is rewritten to require all of its words or any."""
    known_items: KnownItems
    scope: int
    """The position of the topic that is searched, or `ROOT`."""
    allowed: Ints | None
    """The sorted docs that are in that topic and pass the filters. None stands for all."""
    evaluator: QueryEvaluator
    """Shared by all stages, so that the postings of a word are looked up once."""

    def size_of(self, docs: Ints | None) -> int:
        """The number of docs, where None stands for all."""
        return len(self.snapshot.index) if docs is None else len(docs)


def parse_request(snapshot: Snapshot, request: Request) -> SearchContext:
    index, tree = snapshot.index, snapshot.tree
    scope = ROOT if request.topic is None else tree.position(request.topic)
    text = normalize_query(request.query)
    known_items = KnownItems(index, text)
    parsed = known_items.query_tree()
    allowed = None if scope == ROOT else tree.docs(scope)
    for facet, value in request.filters:
        allowed = restrict(allowed, filtered_docs(index, facet, value))
    return SearchContext(
        snapshot, request, text, parsed, known_items, scope, allowed, QueryEvaluator(index)
    )


def restrict(docs: Ints | None, others: Ints) -> Ints:
    """The intersection of two sorted sets of docs, where None stands for all."""
    return others if docs is None else docs[locate(others, docs)[0]]
