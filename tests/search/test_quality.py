"""Tests ranking quality on Cranfield and CISI against floors, which a lost rescorer must break.

nDCG@10 is measured as in benchmarks/search.py. The floors leave room for a machine whose rounding
leads to other trees. That moves CISI, with its 76 queries, by more than one rescorer does, so
Cranfield's floor is the one that catches the loss of a single rescorer.
"""

import random
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import fmean

import pytest

from catalog import Catalog
from catalog.evaluation import trec
from catalog.evaluation.retrieval import ndcg
from catalog.search.engine import Search
from catalog.search.request import Request
from catalog.search.rescorers import (
    RESCORERS,
    blend_feedback,
    blend_topic_scores,
    boost_known_items,
)
from catalog.search.results import hits_of

SEEDS = range(3)
NDCG_FLOORS = {"cranfield": 0.415, "cisi": 0.410}
SCANNED_NDCG_FLOORS = {"cranfield": 0.412, "cisi": 0.405}
TITLES = 300
TITLE_FIRST_FLOOR = 0.995


@dataclass(frozen=True)
class JudgedCollection:
    queries: dict
    judgements: dict
    titles: list
    snapshots: list
    """One for each seed's tree."""

    def mean_ndcg(self, rescorers=RESCORERS, scan=None):
        def ranking(snapshot, text):
            hits = search(snapshot, Request(text, any=True, scan=scan), rescorers)
            return [hit.source_id for hit in hits]

        return fmean(
            ndcg(ranking(snapshot, text), self.judgements[id])
            for snapshot in self.snapshots
            for id, text in self.queries.items()
        )

    def title_first_share(self, any_word, rescorers=RESCORERS):
        """How often a search for a whole title puts a record with that title first."""

        def comes_first(title):
            hits = search(self.snapshots[0], Request(title, 1, any=any_word), rescorers)
            return [hit.title for hit in hits] == [title]

        return fmean(map(comes_first, random.Random(0).sample(self.titles, TITLES)))


def search(snapshot, request, rescorers):
    return hits_of(snapshot.index, Search(snapshot, request, rescorers).page())


def without(*removed):
    return [rescorer for rescorer in RESCORERS if rescorer not in removed]


@pytest.fixture(scope="module")
def collections(data, tmp_path_factory):
    """Only indexes and trees. Each test runs its own searches, so xdist workers repeat little."""

    def load(name):
        folder, snapshots = data / "retrieval" / name, []
        for seed in SEEDS:
            library = stack.enter_context(Catalog(tmp_path_factory.mktemp(name)))
            library.add(folder / "docs.jsonl.gz", cluster=False)
            library.cluster(seed=seed)
            snapshots.append(stack.enter_context(library.reading()).snapshot)
        return JudgedCollection(
            trec.read_queries(folder / "queries.jsonl"),
            trec.read_judgements(folder / "qrels.txt"),
            [row["title"] for row in library.export() if row["title"]],
            snapshots,
        )

    with ExitStack() as stack:
        yield {name: load(name) for name in NDCG_FLOORS}


@pytest.mark.parametrize("name", NDCG_FLOORS)
def test_ndcg_reaches_its_floor(collections, name):
    assert collections[name].mean_ndcg() >= NDCG_FLOORS[name]


@pytest.mark.parametrize("name", SCANNED_NDCG_FLOORS)
def test_ndcg_reaches_its_floor_when_a_tenth_is_scanned(collections, name):
    assert collections[name].mean_ndcg(scan=0.1) >= SCANNED_NDCG_FLOORS[name]


@pytest.mark.parametrize("rescorer", [blend_topic_scores, blend_feedback])
def test_cranfield_falls_below_its_floor_without_either_blend(collections, rescorer):
    assert collections["cranfield"].mean_ndcg(without(rescorer)) < NDCG_FLOORS["cranfield"]


@pytest.mark.parametrize("name", NDCG_FLOORS)
def test_ndcg_falls_below_its_floor_without_both_blends(collections, name):
    rescorers = without(blend_topic_scores, blend_feedback)
    assert collections[name].mean_ndcg(rescorers) < NDCG_FLOORS[name]


@pytest.mark.parametrize("any_word", [False, True])
def test_titles_come_first_only_with_the_known_item_boost(collections, any_word):
    cisi = collections["cisi"]
    assert cisi.title_first_share(any_word) >= TITLE_FIRST_FLOOR
    assert cisi.title_first_share(any_word, without(boost_known_items)) < TITLE_FIRST_FLOOR
