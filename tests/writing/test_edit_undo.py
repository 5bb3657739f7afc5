"""Tests that undoing an earlier topic edit either works or names the later edit in the way."""

import pytest

from catalog import CatalogError
from support import topic_paths


def make(library, line):
    action, *arguments = line.split()
    return getattr(library.edits, action)(*arguments).edit


@pytest.fixture
def named(small):
    """Its topics are called A, B and C, and r1 to r12 are in A."""
    for subject, name in (("bees", "A"), ("glaciers", "B"), ("violins", "C")):
        small.edits.rename(topic_paths(small)[f"{subject}-0"][0], name)
    return small


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("merge A B", "split A"),
        ("move B r1", "split B"),
        ("move B r1", "split A"),
        ("move B r1 r2", "move C r1"),
        ("move B r1", "merge A B"),
        ("merge A B", "hide A"),
        ("rename A X", "rename X Y"),
        ("hide A", "unhide A"),
    ],
)
def test_an_undo_that_would_not_restore_is_refused(named, first, second):
    before = named.topics(hidden=True), topic_paths(named)
    earlier, later = make(named, first), make(named, second)
    edited = named.topics(hidden=True), topic_paths(named), named.edits.history()
    with pytest.raises(CatalogError, match=f"Undo edit {later} first"):
        named.edits.undo(earlier)
    assert (named.topics(hidden=True), topic_paths(named), named.edits.history()) == edited
    named.edits.undo(later)
    named.edits.undo(earlier)
    assert (named.topics(hidden=True), topic_paths(named)) == before


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("merge A B", "split C"),
        ("merge A B", "merge C A"),
        ("merge A B", "rename A X"),
        ("move B r1", "move B r2"),
        ("move B r1", "hide B"),
        ("hide A", "move B r1"),
    ],
)
def test_an_undo_leaves_the_tree_that_the_later_edit_alone_gives(named, first, second):
    def state():
        return [(t.label, t.size, t.is_hidden) for t in named.topics(hidden=True)]

    make(named, second)
    expected = state()
    named.edits.undo()
    earlier = make(named, first)
    make(named, second)
    named.edits.undo(earlier)
    assert state() == expected


@pytest.mark.parametrize("action", ["hide {}", "rename {} X", "merge C {}"])
def test_an_edit_of_a_part_never_passes_to_the_whole(named, action):
    named.edits.move("A", *(f"r{number}" for number in range(13, 18)))
    (whole,) = topic_paths(named)["bees-0"]
    split = named.edits.split(whole).edit
    assert topic_paths(named)["bees-0"] == [whole] != topic_paths(named)["glaciers-0"]
    later = make(named, action.format(whole))
    with pytest.raises(CatalogError, match=f"Undo edit {later} first"):
        named.edits.undo(split)


@pytest.mark.parametrize("line", ["move A r1", "move A r1 r2", "rename A A", "merge A a"])
def test_an_edit_that_would_change_nothing_is_refused(named, line):
    with pytest.raises(CatalogError, match=r"already|different"):
        make(named, line)
    assert len(named.edits.history()) == 3
