"""Loads and saves clusterings, replays the edit log on them, and numbers a new tree's topics."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from sqlite3 import Connection

from catalog.model.topics import AssignmentRow, EditRow, TopicRow
from catalog.snapshot import Snapshot
from catalog.store import edit_log, trees
from catalog.support.arrays import Ints
from catalog.topics.assignments import Assignments
from catalog.topics.clustering import Clustering
from catalog.topics.curation.diff import Edit
from catalog.topics.curation.draft import SplitParts
from catalog.topics.curation.lineage import hidden_successors, inherited_numbers
from catalog.topics.curation.replay import Replay, find_inapplicable, replay
from catalog.topics.curation.undo_conflicts import UndoConflict, find_conflict
from catalog.topics.filing_preview import with_all_filed
from catalog.topics.hierarchy import ROOT
from catalog.topics.tree import NO_TOPICS


def load(db: Connection, tree: int, records: Sequence[int] | None = None) -> Clustering:
    """A stored tree without staff edits, with the assignments of `records` or else of all."""
    assignments = Assignments.from_rows(trees.load_assignments(db, tree, records))
    return Clustering(trees.load_topics(db, tree), assignments)


def load_for_records(
    db: Connection, tree: int, live_tree: int, records: Sequence[int]
) -> Assignments:
    """The assignments of these records in the live tree, or in the parts of one of its splits."""
    return _with_later_records(
        db, tree, live_tree, lambda source: trees.load_assignments(db, source, records)
    )


def load_for_leaves(
    db: Connection, tree: int, live_tree: int, leaves: Sequence[int]
) -> Assignments:
    """The assignments to these leaves of the live tree, or of the parts of one of its splits."""
    return _with_later_records(
        db, tree, live_tree, lambda source: trees.load_assignments_to(db, source, leaves)
    )


def _with_later_records(
    db: Connection, tree: int, live_tree: int, query: Callable[[int], Iterable[AssignmentRow]]
) -> Assignments:
    """Records filed into a split's parts after the split are stored under the live tree."""
    assignments = Assignments.from_rows(query(tree))
    if tree == live_tree:
        return assignments
    filed = Assignments.from_rows(query(live_tree))
    later = filed.select(filed.records > trees.tree_row(db, tree).newest)
    return Assignments.concatenate([assignments, later])


def save(db: Connection, tree: int, clustering: Clustering) -> None:
    trees.clear(db, tree)
    trees.save_topics(db, tree, clustering.topics)
    trees.save_assignments(db, tree, clustering.assignments.rows())


def live(snapshot: Snapshot) -> Clustering:
    """The edited tree that readers see, with the assignments of the live records."""
    return Clustering(snapshot.tree.rows(), snapshot.tree.assignments(snapshot.index))


def replay_edits(
    db: Connection,
    base: Clustering,
    records: Sequence[int] | None = None,
    log: Sequence[EditRow] | None = None,
) -> Replay:
    """Replay `log`, by default the edits in force, on `base`.

    With `records`, only their assignments are sure to be in the result. The topics are the same.
    """
    log = edit_log.in_force(db) if log is None else log
    return replay(base, log, _load_split_parts(db, log, records))


def log_with_hiding_carried_over(
    db: Connection, snapshot: Snapshot, successor: Clustering
) -> list[EditRow]:
    """The edits in force, with hiding extended to where `successor` puts the hidden records."""
    (live_tree, _), log = trees.published(db), edit_log.in_force(db)
    if not (live_tree and snapshot.tree.is_hidden.any()):
        return log
    old, new = replay_edits(db, load(db, live_tree), log=log), replay_edits(db, successor, log=log)
    index = snapshot.index
    filed = with_all_filed(new.clustering.for_records(index.numbers[index.live]), index)
    to_hide = list(hidden_successors(old.clustering, filed, old.hidden))
    return [
        replace(edit, operands=(*edit.operands, *(t for by, t in to_hide if by == edit.number)))
        for edit in log
    ]


def undo_conflict(db: Connection, edit: EditRow) -> UndoConflict | None:
    (tree, _), log = trees.published(db), edit_log.in_force(db)
    if not tree or edit == log[-1]:
        return None
    return find_conflict(load(db, tree), log, _load_split_parts(db, log, None), edit)


def _load_split_parts(
    db: Connection, log: Sequence[EditRow], records: Sequence[int] | None
) -> SplitParts:
    return {edit.parts: load(db, edit.parts, records) for edit in log if edit.parts}


def inapplicable_edits(db: Connection) -> Mapping[int, str]:
    """The numbers of the edits that have no effect on the live tree, each with the reason."""
    (tree, _), log = trees.published(db), edit_log.in_force(db)
    if not (tree and log):
        return {}
    return find_inapplicable(load(db, tree, []), log, _load_split_parts(db, log, []))


def history(db: Connection, inapplicable: Mapping[int, str]) -> list[Edit]:
    log = edit_log.in_force(db)
    return [Edit(e.number, e.made, e.summary, inapplicable.get(e.number)) for e in log]


def newly_inapplicable(db: Connection, before: Container[int], after: Replay) -> list[Edit]:
    return [e for e in history(db, after.inapplicable) if e.lapse and e.number not in before]


def assign_topic_numbers(
    db: Connection, new: Clustering, olds: Sequence[Clustering], reusable: Container[int]
) -> Clustering:
    """Give each topic the `reusable` number of the old topic that it continues, or a new one."""
    inherited, unused = inherited_numbers(new, olds, reusable), count(trees.next_topic_number(db))
    positions = range(len(new.topics))
    return new.renumbered([inherited[p] if p in inherited else next(unused) for p in positions])


def as_successor(db: Connection, snapshot: Snapshot, new: Clustering) -> Clustering:
    """A new tree with the topic numbers that it gets if it replaces the live one.

    A topic may continue one as the algorithm found it, or as staff have edited it. Or it may
    continue a topic's original records, where those filed there since were a poor fit.
    """
    olds, records = [live(snapshot)], snapshot.index.numbers[snapshot.index.live]
    if tree := trees.published(db)[0]:
        base = load(db, tree).for_records(records)
        original = base.for_records(records[records <= trees.tree_row(db, tree).newest])
        olds = [base, original, *olds]
    olds += _absent_split_topics(db, olds[0])
    olds += _absent_hidden_topics(db, {number for old in olds for number in old.numbers})
    return assign_topic_numbers(db, new, olds, {number for old in olds for number in old.numbers})


def _absent_split_topics(db: Connection, base: Clustering) -> Iterator[Clustering]:
    """Each topic that staff split and `base` lacks, so that it is recognised if it returns."""
    log = edit_log.in_force(db)
    in_use = {*base.numbers, *(edit.reserved_number for edit in log)}
    for edit in log:
        if edit.parts and edit.topic not in in_use:
            yield _one_topic(edit.topic, load(db, edit.parts).primary.records)


def _absent_hidden_topics(db: Connection, in_use: set[int]) -> Iterator[Clustering]:
    """Each topic that staff hid and that is not `in_use`, from the newest kept tree that has it."""
    hiding = (edit for edit in edit_log.in_force(db) if edit.action == "hide")
    absent = {topic for edit in hiding for topic in edit.topics} - in_use
    for tree in (row.number for row in trees.kept(db) if absent and not row.is_preview):
        if found := absent.intersection(load(db, tree, []).numbers):
            absent, old = absent - found, load(db, tree)
            for topic in sorted(found):
                is_inside = old.hierarchy.contains(old.numbers.index(topic), old.primary_positions)
                yield _one_topic(topic, old.primary.records[is_inside])


def _one_topic(number: int, records: Ints) -> Clustering:
    topics = [*NO_TOPICS, TopicRow(ROOT, number, "topic", "")]
    return Clustering(topics, Assignments.of(records, number))
