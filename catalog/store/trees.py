"""SQL for stored trees, their topics and assignments, topic redirects, and which tree is live.

The table `seats` holds the assignments (`is_home` means primary), and `heirs` the redirects.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any

from orjson import loads

from catalog.errors import NotFoundError
from catalog.model.topics import AssignmentRow, TopicRow, TreeRole, TreeRow

TREES_KEPT = 5
_RECORD_IN = "record IN (SELECT value FROM json_each(?))"


def published(db: Connection) -> tuple[int | None, str | None]:
    """The live tree's number and the snapshot's folder name."""
    tree, snapshot = db.execute("SELECT tree, snapshot FROM published").fetchone()
    return tree, snapshot


def publish(db: Connection, tree: int | None, snapshot: str) -> None:
    """Point to the live tree and snapshot. Readers switch when this transaction commits."""
    db.execute("UPDATE published SET tree = ?, snapshot = ?", (tree, snapshot))


def next_topic_number(db: Connection) -> int:
    """No id is used twice, so an old link never leads to an unrelated topic."""
    return int(db.execute("SELECT last_topic + 1 FROM published").fetchone()[0])


def reserve_topic_numbers(db: Connection, up_to: int) -> None:
    """Record that the numbers up to this one have been given out."""
    db.execute("UPDATE published SET last_topic = max(last_topic, ?)", (up_to,))


def add_tree(
    db: Connection, role: TreeRole, recipe: Mapping[str, Any], named_from: str, records: int
) -> int:
    query = """
        INSERT INTO trees (role, recipe, named_from, records, newest)
        VALUES (?, ?, ?, ?, (SELECT max(number) FROM records)) RETURNING number
    """
    return int(db.execute(query, (role, json.dumps(recipe), named_from, records)).fetchone()[0])


def mark_published(db: Connection, tree: int, replaced: int | None) -> None:
    db.execute(
        "UPDATE trees SET role = 'published', replaced = ? WHERE number = ?", (replaced, tree)
    )


def set_label_signature(db: Connection, tree: int, named_from: str) -> None:
    db.execute("UPDATE trees SET named_from = ? WHERE number = ?", (named_from, tree))


def mark_unchecked(db: Connection, excluding: Sequence[int] = ()) -> None:
    """Flag all trees but `excluding`, so that their labels are checked in full before use."""
    query = "UPDATE trees SET named_from = '' WHERE number NOT IN (SELECT value FROM json_each(?))"
    db.execute(query, (json.dumps(excluding),))


def tree_row(db: Connection, tree: int) -> TreeRow:
    return _tree_rows(db, "number = ?", tree)[0]


def kept(db: Connection) -> list[TreeRow]:
    """The trees that can be published, newest first."""
    return _tree_rows(db, "role != ?", "parts")


def kept_row(db: Connection, tree: int) -> TreeRow:
    if found := [row for row in kept(db) if row.number == tree]:
        return found[0]
    raise NotFoundError(f"This catalog keeps no tree {tree}.")


def drop_old(db: Connection) -> None:
    """Delete all but the newest trees, keeping the live one and the one that it replaced.

    Previews are counted separately, so that they never push out a published tree.
    """
    rows = kept(db)
    needed = {number for row in rows if row.is_live for number in (row.number, row.replaced)}
    for role in ("preview", "published"):
        old = {*[row.number for row in rows if row.role == role][TREES_KEPT:]} - needed
        db.executemany("DELETE FROM trees WHERE number = ?", zip(old))


def clear(db: Connection, tree: int) -> None:
    db.execute("DELETE FROM topics WHERE tree = ?", (tree,))
    db.execute("DELETE FROM seats WHERE tree = ?", (tree,))


def save_topics(db: Connection, tree: int, topics: Sequence[TopicRow]) -> None:
    rows = (
        (tree, p, t.parent, t.number, t.kind, t.label, *map(json.dumps, (t.keywords, t.see_also)))
        for p, t in enumerate(topics)
    )
    db.executemany("INSERT OR REPLACE INTO topics VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def save_labels(db: Connection, tree: int, by_position: Mapping[int, TopicRow]) -> None:
    query = "UPDATE topics SET label = ?, keywords = ? WHERE tree = ? AND position = ?"
    rows = ((t.label, json.dumps(t.keywords), tree, p) for p, t in by_position.items())
    db.executemany(query, rows)


def load_topics(db: Connection, tree: int) -> list[TopicRow]:
    query = """
        SELECT parent, number, kind, label, keywords, see_also
        FROM topics WHERE tree = ? ORDER BY position
    """
    return [
        TopicRow(parent, number, kind, label, tuple(loads(words)), tuple(loads(others)))
        for parent, number, kind, label, words, others in db.execute(query, (tree,))
    ]


def save_assignments(db: Connection, tree: int, assignments: Iterable[AssignmentRow]) -> None:
    db.executemany(f"INSERT INTO seats VALUES ({tree:d}, ?, ?, ?)", assignments)


def delete_assignments(db: Connection, tree: int, records: Sequence[int]) -> bool:
    """Returns whether any of the records had one."""
    query = f"DELETE FROM seats WHERE tree = ? AND {_RECORD_IN}"
    return db.execute(query, (tree, json.dumps(records))).rowcount > 0


def load_assignments(
    db: Connection, tree: int, records: Sequence[int] | None
) -> Iterator[AssignmentRow]:
    """The assignments of `records`, or of all. A withdrawn record keeps its assignments."""
    query = "SELECT record, topic, is_home FROM seats WHERE tree = ?"
    if records is None:
        return db.execute(query, (tree,))
    return db.execute(f"{query} AND {_RECORD_IN}", (tree, json.dumps(records)))


def load_assignments_to(
    db: Connection, tree: int, topics: Sequence[int]
) -> Iterator[AssignmentRow]:
    query = """
        SELECT record, topic, is_home FROM seats
        WHERE tree = ? AND topic IN (SELECT value FROM json_each(?))
    """
    return db.execute(query, (tree, json.dumps(topics)))


def save_redirects(db: Connection, targets: Mapping[int, int]) -> None:
    db.executemany("INSERT OR REPLACE INTO heirs VALUES (?, ?)", targets.items())


def redirect_chain(db: Connection, topic: int) -> list[int]:
    """The topic's number, then the one that it redirects to, and so on."""
    chain: list[int] = []
    while topic and topic not in chain:
        chain.append(topic)
        (topic,) = db.execute("SELECT heir FROM heirs WHERE topic = ?", (topic,)).fetchone() or (0,)
    return chain


def _tree_rows(db: Connection, condition: str, value: object) -> list[TreeRow]:
    query = f"""
        SELECT number, role, built, recipe, named_from, records, newest, replaced
        FROM trees WHERE {condition} ORDER BY number DESC
    """
    live, _ = published(db)
    return [
        TreeRow(number, role, built, json.loads(recipe), named, size, newest, was, number == live)
        for number, role, built, recipe, named, size, newest, was in db.execute(query, (value,))
    ]
