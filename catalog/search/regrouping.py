"""Clusters the results of one search into temporary topics, for `search --regroup`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.index.building.segment_writer import write_segment
from catalog.index.index import Index
from catalog.index.segment import Segment
from catalog.model.ids import RECORD_IDS
from catalog.model.record import Record
from catalog.search.results import Group, Hit
from catalog.support.progress import silent
from catalog.topics.building.builder import BuildContext, Recipe, build_tree
from catalog.topics.hierarchy import ROOT

_CHARACTERS_PER_RECORD = 1200
_CHARACTERS_IN_ALL = 600_000
"""Limits on the abstracts read, and separately on the full texts, to keep the response quick."""


def regroup(
    hits: Sequence[Hit], records: Sequence[Record], stop_words: Sequence[str]
) -> list[Group]:
    """The records get a small index and tree of their own, so the catalog's tree plays no part.

    Groups come largest first, and each keeps its hits in their order.
    """
    length = min(_CHARACTERS_PER_RECORD, _CHARACTERS_IN_ALL // len(records))
    by_number = {RECORD_IDS.number(record.id): _shortened(record, length) for record in records}
    with TemporaryDirectory(prefix="catalog-regroup-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "results.segment")
        in_order = map(by_number.__getitem__, sorted(by_number))
        segment = Segment(path, write_segment(path, [in_order], len(by_number)))
        context = BuildContext(
            segment, lambda numbers: map(by_number.__getitem__, numbers), stop_words, Path(folder)
        )
        tree = build_tree(context, Recipe(depth=1), silent).to_tree(Index([segment]))
        ids = map(RECORD_IDS.of, segment.numbers.tolist())
        primary_leaf = dict(zip(ids, tree.primary_leaves.tolist(), strict=True))
    topics = sorted(
        tree.children(ROOT), key=lambda topic: (tree.kind(topic) != "topic", -tree.sizes[topic])
    )
    return [
        Group(
            tree.labels[topic],
            tree.keywords(topic),
            [hit for hit in hits if primary_leaf[hit.id] == topic],
        )
        for topic in topics
    ]


def _shortened(record: Record, length: int) -> Record:
    return Record(
        id=record.id,
        title=record.title,
        subjects=record.subjects,
        abstract=record.abstract[:length],
        text=record.text[:length],
        languages=record.languages,
    )
