"""Scores search against relevance judgements (nDCG, precision, recall) at each share scanned."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from catalog.errors import CatalogError
from catalog.evaluation.results import Retrieval
from catalog.evaluation.trec import Judgements
from catalog.search.engine import Search
from catalog.search.request import Request
from catalog.snapshot import Snapshot

SCANS = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_TOP_DEPTH = 10
_RECALL_DEPTH = 100


def ndcg(ranking: Sequence[str], grades: Mapping[str, int]) -> float:
    """nDCG at 10, with a gain equal to the grade and a discount of log2(1 + rank)."""

    def dcg(found: Sequence[int]) -> float:
        top = found[:_TOP_DEPTH]
        return sum(max(grade, 0) / math.log2(rank + 2) for rank, grade in enumerate(top))

    return dcg([grades.get(id, 0) for id in ranking]) / dcg(sorted(grades.values(), reverse=True))


def relevant_among(ranking: Sequence[str], grades: Mapping[str, int]) -> int:
    return sum(grades.get(id, 0) > 0 for id in ranking)


def score_searches(
    snapshot: Snapshot, queries: Mapping[str, str], judgements: Judgements, scans: Sequence[float]
) -> list[Retrieval]:
    """One result for each scan. A query matches any of its words, and needs a relevant record."""
    answerable = {id for id, grades in judgements.items() if any(g > 0 for g in grades.values())}
    judged = {id: judgements[id] for id in queries if id in answerable}
    if not judged:
        raise CatalogError(
            "No query id has a relevant judgement. Do the two files belong together?"
        )
    source_ids = {id for segment in snapshot.index.segments for id in segment.source_ids}
    if not any(source_ids & grades.keys() for grades in judged.values()):
        raise CatalogError("No judged document id is the source id of a record in this catalog.")

    def figures(id: str, scan: float) -> tuple[float, ...]:
        request = Request(queries[id], _RECALL_DEPTH, any=True, scan=scan)
        results = Search(snapshot, request).results()
        ranking, grades = list(dict.fromkeys(hit.source_id for hit in results.hits)), judged[id]
        return (
            results.scanned / results.in_scope,
            ndcg(ranking, grades),
            relevant_among(ranking[:_TOP_DEPTH], grades) / _TOP_DEPTH,
            relevant_among(ranking, grades) / relevant_among(list(grades), grades),
        )

    def means(scan: float) -> Retrieval:
        by_measure = zip(*(figures(id, scan) for id in judged), strict=True)
        return Retrieval(len(judged), scan, *map(fmean, by_measure))

    return [means(scan) for scan in scans]
