"""Stored trees, and the pointer to what is live."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, Literal

TREES_KEPT = 5

Kind = Literal["root", "topic", "general", "unsorted"]
Membership = tuple[int, int, bool]
"""A record's number, a leaf's position, and whether that leaf is the record's home."""


@dataclass(frozen=True)
class TopicRow:
    """`parent` and `see_also` are positions in the tree's pre-order. The root's parent is -1."""

    parent: int
    number: int
    kind: Kind
    label: str
    keywords: tuple[str, ...] = ()
    see_also: tuple[int, ...] = ()


@dataclass(frozen=True)
class TreeRow:
    built: str
    recipe: Mapping[str, Any]
    named_from: str
    records: int
    """How many records the catalog held when the tree was built."""


def published(db: Connection) -> tuple[int | None, str | None]:
    """The live tree's number and the snapshot's folder name."""
    tree, snapshot = db.execute("SELECT tree, snapshot FROM published").fetchone()
    return tree, snapshot


def publish(db: Connection, tree: int | None, snapshot: str) -> None:
    """The commit that holds this is the one switch that readers see."""
    db.execute("UPDATE published SET tree = ?, snapshot = ?", (tree, snapshot))
    db.execute(
        "DELETE FROM trees WHERE number IS NOT ? AND number NOT IN"
        " (SELECT number FROM trees ORDER BY number DESC LIMIT ?)",
        (tree, TREES_KEPT),
    )


def next_topic_number(db: Connection) -> int:
    """No id is used twice, so an old link never leads to an unrelated topic."""
    return int(db.execute("SELECT coalesce(max(number), 0) + 1 FROM topics").fetchone()[0])


def add_tree(db: Connection, recipe: Mapping[str, Any], records: int) -> int:
    query = "INSERT INTO trees (recipe, named_from, records) VALUES (?, '', ?)"
    number = db.execute(query, (json.dumps(recipe), records)).lastrowid
    assert number
    return number


def tree_row(db: Connection, tree: int) -> TreeRow:
    query = "SELECT built, recipe, named_from, records FROM trees WHERE number = ?"
    built, recipe, named_from, records = db.execute(query, (tree,)).fetchone()
    return TreeRow(built, json.loads(recipe), named_from, records)


def save_topics(db: Connection, tree: int, topics: Sequence[TopicRow], named_from: str) -> None:
    db.execute("UPDATE trees SET named_from = ? WHERE number = ?", (named_from, tree))
    rows = (
        (tree, at, t.parent, t.number, t.kind, t.label, *map(json.dumps, (t.keywords, t.see_also)))
        for at, t in enumerate(topics)
    )
    db.executemany("INSERT OR REPLACE INTO topics VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def load_topics(db: Connection, tree: int) -> list[TopicRow]:
    query = """
        SELECT parent, number, kind, label, keywords, see_also
        FROM topics WHERE tree = ? ORDER BY position
    """
    return [
        TopicRow(parent, number, kind, label, tuple(json.loads(words)), tuple(json.loads(others)))
        for parent, number, kind, label, words, others in db.execute(query, (tree,))
    ]


def save_memberships(db: Connection, tree: int, memberships: Iterable[Membership]) -> None:
    db.executemany(f"INSERT INTO memberships VALUES ({tree:d}, ?, ?, ?)", memberships)


def load_memberships(
    db: Connection, tree: int, records: Sequence[int] | None = None
) -> list[Membership]:
    """Those of the given records, or of all. A withdrawn record keeps its place."""
    query = "SELECT record, leaf, is_home FROM memberships WHERE tree = ?"
    if records is None:
        return db.execute(query, (tree,)).fetchall()
    query += " AND record IN (SELECT value FROM json_each(?))"
    return db.execute(query, (tree, json.dumps(records))).fetchall()
