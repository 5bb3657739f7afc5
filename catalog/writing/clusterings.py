"""Stored trees as layouts: as they were built, and with the staff's edits on top."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from sqlite3 import Connection

import numpy as np

from catalog.model.topics import EditRow, TopicRow
from catalog.snapshot import Snapshot
from catalog.store import edits, trees
from catalog.support.arrays import Ints
from catalog.topics.clustering import Clustering
from catalog.topics.curation.conflicts import Conflict, conflict
from catalog.topics.curation.diff import Edit
from catalog.topics.curation.draft import Parts
from catalog.topics.curation.lineage import hidden_successors, inherited
from catalog.topics.curation.replay import Replay, lapses, replay
from catalog.topics.filing_preview import with_all_filed
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import NO_TOPICS


def load(db: Connection, tree: int, records: Sequence[int] | None = None) -> Clustering:
    """As it was built and filed into, with the seats of the given records or of all."""
    seats = np.fromiter(chain.from_iterable(trees.load_seats(db, tree, records)), np.int64)
    return Clustering(trees.load_topics(db, tree), seats.reshape(-1, 3))


def save(db: Connection, tree: int, layout: Clustering) -> None:
    trees.clear(db, tree)
    trees.save_topics(db, tree, layout.topics)
    trees.save_seats(db, tree, rows(layout.seats))


def edited(db: Connection, base: Clustering, records: Sequence[int] | None = None) -> Replay:
    """With `records`, only their seats are sure to be there. The topics are the same."""
    return replayed(db, base, edits.in_force(db), records)


def replayed(
    db: Connection, base: Clustering, log: Sequence[EditRow], records: Sequence[int] | None = None
) -> Replay:
    return replay(base, log, _parts(db, log, records))


def log_for(db: Connection, snapshot: Snapshot, tree: Clustering) -> list[EditRow]:
    """The edits in force, with hiding extended to where this tree puts the hidden records."""
    (number, _), log = trees.published(db), edits.in_force(db)
    if not (number and snapshot.tree.is_hidden.any()):
        return log
    old, new = replayed(db, load(db, number), log), replayed(db, tree, log)
    index = snapshot.index
    filed = with_all_filed(new.layout.only(index.numbers[index.live]), index)
    successors = list(hidden_successors(old.layout, filed, old.hidden))
    return [
        replace(edit, taken=(*edit.taken, *(t for by, t in successors if by == edit.number)))
        for edit in log
    ]


def undo_conflict(db: Connection, edit: EditRow) -> Conflict | None:
    (tree, _), log = trees.published(db), edits.in_force(db)
    if not tree or edit == log[-1]:
        return None
    return conflict(load(db, tree), log, _parts(db, log, None), edit)


def _parts(db: Connection, log: Sequence[EditRow], records: Sequence[int] | None) -> Parts:
    return {edit.parts: load(db, edit.parts, records) for edit in log if edit.parts}


def live(snapshot: Snapshot) -> Clustering:
    """What readers see, with the seats of the live records."""
    return Clustering.of(snapshot.tree.rows(), snapshot.tree.memberships(snapshot.index))


def lapsed(db: Connection) -> Mapping[int, str]:
    """The edits that have no effect on the live tree, each with the reason."""
    (tree, _), log = trees.published(db), edits.in_force(db)
    return lapses(load(db, tree, []), log, _parts(db, log, [])) if tree and log else {}


def history(db: Connection, reasons: Mapping[int, str]) -> list[Edit]:
    return [Edit(e.number, e.made, e.summary, reasons.get(e.number)) for e in edits.in_force(db)]


def newly_lapsed(db: Connection, before: Container[int], after: Replay) -> list[Edit]:
    return [e for e in history(db, after.lapsed) if e.lapse and e.number not in before]


def numbered(
    new: Clustering, olds: Sequence[Clustering], on_offer: Container[int], first: int
) -> Clustering:
    """Topics keep an old number where they can. The others count up from `first`."""
    kept, fresh = inherited(new, olds, on_offer), count(first)
    return new.renumbered(
        [kept[at] if at in kept else next(fresh) for at in range(len(new.topics))]
    )


def as_successor(db: Connection, snapshot: Snapshot, new: Clustering) -> Clustering:
    """A new tree with the numbers that it gets if it replaces the live one.

    A topic may continue one as the algorithm found it, or as staff have shaped it. Or it may
    continue a topic's first records, where those filed there since were a poor fit.
    """
    olds, records = [live(snapshot)], snapshot.index.numbers[snapshot.index.live]
    if tree := trees.published(db)[0]:
        base = load(db, tree).only(records)
        olds = [base, base.only(records[records <= trees.tree_row(db, tree).newest]), *olds]
    olds += _split_and_gone(db, olds[0])
    olds += _hidden_and_gone(db, {number for old in olds for number in old.numbers})
    on_offer = {number for old in olds for number in old.numbers}
    return numbered(new, olds, on_offer, trees.next_topic_number(db))


def _split_and_gone(db: Connection, base: Clustering) -> Iterator[Clustering]:
    """Each topic that staff split and that has left the tree, so that it is known if it returns."""
    log = edits.in_force(db)
    in_use = {*base.numbers, *(edit.spare for edit in log)}
    for edit in log:
        if edit.parts and edit.topic not in in_use:
            yield _one_topic(edit.topic, load(db, edit.parts).homes[:, 0])


def _hidden_and_gone(db: Connection, in_use: set[int]) -> Iterator[Clustering]:
    """Likewise each topic that staff hid, as the newest of the kept trees has it."""
    gone = {t for edit in edits.in_force(db) if edit.action == "hide" for t in edit.topics} - in_use
    for tree in (row.number for row in trees.kept(db) if gone and not row.is_preview):
        if found := gone.intersection(load(db, tree, []).numbers):
            gone, old = gone - found, load(db, tree)
            for topic in sorted(found):
                is_held = old.hierarchy.holds(old.numbers.index(topic), old.homes[:, 1])
                yield _one_topic(topic, old.homes[is_held, 0])


def _one_topic(number: int, records: Ints) -> Clustering:
    seats = np.column_stack(np.broadcast_arrays(records, number, 1))
    return Clustering([*NO_TOPICS, TopicRow(ROOT, number, "topic", "")], seats)


def rows(seats: Ints) -> Iterator[trees.Seat]:
    return zip(*seats.T.tolist(), strict=True)
