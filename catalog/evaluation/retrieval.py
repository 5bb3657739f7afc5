"""How well searches do against judgements, as less and less of the collection is scanned."""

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
_TOP = 10
_DEEP = 100


def ndcg(ranking: Sequence[str], grades: Mapping[str, int]) -> float:
    """Of the first ten, with a gain equal to the grade and a discount of log2(1 + rank)."""

    def gain(found: Sequence[int]) -> float:
        return sum(max(grade, 0) / math.log2(rank + 2) for rank, grade in enumerate(found[:_TOP]))

    return gain([grades.get(id, 0) for id in ranking]) / gain(sorted(grades.values(), reverse=True))


def relevant_among(ranking: Sequence[str], grades: Mapping[str, int]) -> int:
    return sum(grades.get(id, 0) > 0 for id in ranking)


def score_searches(
    snapshot: Snapshot, queries: Mapping[str, str], judgements: Judgements, scans: Sequence[float]
) -> list[Retrieval]:
    """A query matches any of its words. One with no relevant record is left out."""
    answerable = {id for id, grades in judgements.items() if any(g > 0 for g in grades.values())}
    judged = {id: judgements[id] for id in queries if id in answerable}
    if not judged:
        raise CatalogError(
            "No query id has a relevant judgement. Do the two files belong together?"
        )
    held = {id for segment in snapshot.index.segments for id in segment.source_ids}
    if not any(held & grades.keys() for grades in judged.values()):
        raise CatalogError("No judged document id is the source id of a record in this catalog.")

    def figures(id: str, scan: float) -> tuple[float, ...]:
        results = Search(snapshot, Request(queries[id], _DEEP, any=True, scan=scan)).results()
        ranking, grades = list(dict.fromkeys(hit.source_id for hit in results.hits)), judged[id]
        return (
            results.scanned / results.in_scope,
            ndcg(ranking, grades),
            relevant_among(ranking[:_TOP], grades) / _TOP,
            relevant_among(ranking, grades) / relevant_among(list(grades), grades),
        )

    def means(scan: float) -> Retrieval:
        by_measure = zip(*(figures(id, scan) for id in judged), strict=True)
        return Retrieval(len(judged), scan, *map(fmean, by_measure))

    return [means(scan) for scan in scans]
