"""Tests that a hidden topic stays hidden through other edits, undos and clustering again."""

import pytest

from catalog import CatalogError
from catalog.topics.building.builder import Recipe
from catalog.topics.curation.hiding import HidingError
from support import records_on, run, three_subjects, titled, topic_paths, walk


def public_subjects(library):
    """The subjects of the records that are in a public topic."""
    rows = library.export(public=True)
    return {row["source_id"].split("-")[0] for row in rows if row["topic_path"]}


@pytest.fixture
def ids(small):
    return [topic_paths(small)[f"{subject}-0"][0] for subject in ("bees", "glaciers", "violins")]


@pytest.fixture
def nested(library):
    """Two top topics, each with subtopics."""
    library.add([r for subject in ("bees", "violins") for r in records_on(subject, 150)])
    tops = library.cluster(topics=2, depth=2)
    assert all(len(top.children) > 1 for top in tops)
    return tops


def test_the_parts_of_a_hidden_topic_stay_hidden_until_the_hiding_is_undone(small, ids):
    hiding = small.edits.hide(ids[0]).edit
    outcome = small.edits.split(ids[0], 3)
    assert (outcome.summary.endswith("3 hidden topics"), outcome.lapsed) == (True, [])
    assert public_subjects(small) == {"glaciers", "violins"}
    small.cluster(topics=3, seed=1)
    assert public_subjects(small) == {"glaciers", "violins"}
    small.edits.undo(hiding)
    assert len(small.topics()) == 5


def test_a_hidden_record_that_fits_no_part_does_not_go_to_unsorted(small, ids):
    small.add(titled("Zzyzx"))
    small.edits.move(ids[0], "r37")
    hiding = small.edits.hide(ids[0]).edit
    small.edits.split(ids[0])
    assert small.placements("r37") == []
    small.edits.undo(hiding)
    assert small.placements("r37")[0].trail[0].label == "Unsorted"


def test_a_hidden_subtopic_stays_whole_when_its_parent_is_split(library, nested):
    child, before = nested[0].children[0], library.topics()
    hiding = library.edits.hide(child.id).edit
    library.edits.split(nested[0].id)
    assert sum(topic.size for topic in library.topics()) == 300 - child.size
    library.edits.undo(hiding)
    assert (child.id, child.size) in [(topic.id, topic.size) for topic in library.topics()]
    library.edits.undo()
    assert library.topics() == before


def test_the_subtopics_of_a_hidden_topic_stay_hidden_when_it_is_merged_away(library, nested):
    kept, gone = nested
    library.edits.hide(gone.id)
    library.edits.merge(kept.id, gone.id)
    (merged,) = library.topics()
    assert (merged.label, merged.keywords) == (kept.label, kept.keywords)
    assert [topic.id for topic in merged.children] == [topic.id for topic in kept.children]


def test_a_hidden_general_leaf_stays_hidden_when_its_parent_is_merged_away(library, nested):
    kept, gone = nested
    library.edits.merge(gone.id, gone.children[0].id)
    general = next(t for t in walk(library.topics()) if t.label == "General")
    library.edits.hide(general.id)
    library.edits.merge(kept.id, gone.id)
    assert sum(topic.size for topic in library.topics()[0].children) == 300 - general.size


@pytest.mark.parametrize("is_hidden", [False, True])
def test_merging_publishes_no_old_or_hidden_name(small, ids, is_hidden):
    small.edits.rename(ids[0], "Apiculture")
    if is_hidden:
        small.edits.hide(ids[0])
    small.edits.merge(ids[1], ids[0])
    said = str(small.topics()).lower()
    assert ("apiculture" in said, "bees" in said, "honey" in said) == (not is_hidden, False, False)


def test_a_hidden_name_is_not_published_by_unhiding_what_it_was_merged_into(small, ids):
    small.edits.hide(ids[0])
    small.edits.hide(ids[1])
    small.edits.merge(ids[1], ids[0])
    small.edits.unhide(ids[1])
    assert "bees" not in str(small.topics()).lower()


def test_what_is_public_goes_into_a_hidden_topic_only_when_confirmed(small, ids):
    bees, glaciers, violins = ids
    small.edits.hide(bees)
    for edit, argument in ((small.edits.merge, glaciers), (small.edits.move, "r36")):
        with pytest.raises(HidingError, match=f"{bees}. is hidden, so .*{argument}.*force=True"):
            edit(bees, argument)
    assert len(small.edits.history()) == 1
    for line in (("merge", bees, glaciers), ("move", "r36", bees)):
        refused = run("topics", *line, instance=small.instance.folder)
        assert (refused.returncode, "--force" in refused.stderr) == (1, True)
        assert run("topics", *line, "--force", instance=small.instance.folder).returncode == 0
    assert [(topic.id, topic.size) for topic in small.topics()] == [(violins, 11)]


def test_unhiding_inside_a_hidden_topic_is_refused(library, nested):
    child = nested[0].children[0]
    library.edits.hide(child.id)
    library.edits.hide(nested[0].id)
    with pytest.raises(CatalogError, match=f"inside .*{nested[0].id}.*Unhide that first"):
        library.edits.unhide(child.id)


def test_new_topics_that_take_over_hidden_records_are_hidden(library):
    library.add(three_subjects())
    (whole,) = library.cluster(topics=1)
    library.edits.hide(whole.id)
    preview = library.trees.build(Recipe(topics=3), preview=True)
    assert (preview.topics, len(preview.hidden), preview.lapsed) == ([], 3, [])
    assert library.trees.publish(preview.tree) == preview
    library.trees.roll_back()
    library.trees.roll_back()
    assert library.topics() == []
    library.edits.undo()
    assert len(library.topics()) == 3


def test_going_back_to_a_tree_from_before_the_hiding_keeps_it(small):
    (whole,) = small.cluster(topics=1)
    small.edits.hide(whole.id)
    small.trees.roll_back()
    assert (small.topics(), len(small.topics(hidden=True))) == ([], 3)


def test_a_hidden_topic_that_one_tree_loses_is_hidden_in_the_next(small, ids):
    hiding = small.edits.hide(ids[0]).edit
    assert [edit.number for edit in small.trees.build(Recipe(topics=1)).lapsed] == [hiding]
    small.cluster(topics=3)
    assert public_subjects(small) == {"glaciers", "violins"}
