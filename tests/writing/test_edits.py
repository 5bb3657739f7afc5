"""Tests staff edits, and that they and topic ids survive imports, reclustering and rollbacks."""

import pytest

from catalog import CatalogError
from catalog.topics.building.builder import Recipe
from catalog.web import create_app
from support import configure, records_on, three_subjects, topic_paths, walk


def top(library, subject):
    return topic_paths(library)[f"{subject}-0"][0]


def labels(library):
    return {topic.id: topic.label for topic in walk(library.topics())}


def redirect_target(library, id):
    with library.reading() as reader:
        return reader.redirect_target(id)


def test_a_name_and_id_survive_new_records_and_clustering_again(small):
    bees = top(small, "bees")
    small.edits.rename(bees, "Apiculture")
    small.add([*records_on("bees", 1, first=20), *records_on("lighthouses")])
    assert topic_paths(small)["bees-20"] == [bees]
    small.cluster()
    assert (top(small, "bees"), labels(small)[bees]) == (bees, "Apiculture")
    coast = {id for id, path in topic_paths(small).items() if path[0] == top(small, "lighthouses")}
    assert coast == {record["id"] for record in records_on("lighthouses")}
    assert "ighthouse" in labels(small)[top(small, "lighthouses")]


def test_a_name_stays_with_its_first_records_when_unrelated_records_were_filed_among_them(small):
    bees = top(small, "bees")
    small.add([r | {"subjects": ["Wax"]} for r in records_on("lighthouses", 30)])
    assert top(small, "lighthouses") == bees
    small.cluster(topics=4)
    assert top(small, "bees") == bees != top(small, "lighthouses")


def test_a_merge_leaves_other_names_alone_and_the_old_address_redirects(small):
    bees, glaciers, violins = (top(small, s) for s in ("bees", "glaciers", "violins"))
    client = create_app(small.instance.folder).test_client()
    small.edits.rename(violins, "Fiddles")
    small.edits.merge(bees, glaciers)
    for seed in (1, 2):
        assert {t.id: t.size for t in small.topics()} == {bees: 24, violins: 12}
        assert (top(small, "violins"), labels(small)[violins]) == (violins, "Fiddles")
        moved = client.get(f"/topics/{glaciers}")
        assert (moved.status_code, moved.location) == (301, f"/topics/{bees}")
        small.cluster(topics=3, seed=seed)
    small.edits.undo()
    assert (top(small, "glaciers"), redirect_target(small, glaciers)) == (glaciers, glaciers)


def test_a_split_survives_clustering_and_its_undoing_takes_back_later_records(small):
    small.cluster(topics=1)
    (whole,) = labels(small)
    small.edits.split(whole, 3)
    parts = {s: top(small, s) for s in ("bees", "glaciers", "violins")}
    assert len({whole, *parts.values()}) == 4
    assert redirect_target(small, whole) in parts.values()
    small.add(records_on("violins", 1, first=20))
    assert topic_paths(small)["violins-20"] == [parts["violins"]]
    for topics in (3, 1):
        small.cluster(topics=topics)
        assert {s: top(small, s) for s in parts} == parts
    small.edits.undo()
    assert [topic.size for topic in small.topics()] == [37]
    assert redirect_target(small, parts["bees"]) == small.topics()[0].id


def test_a_moved_record_stays_through_updates_and_clustering(small):
    violins = top(small, "violins")
    small.edits.move(violins, "r1")
    small.add([r | {"year": 1800} for r in three_subjects()])
    small.cluster(topics=3, seed=1)
    assert topic_paths(small)["bees-0"] == [violins]
    small.edits.undo()
    assert topic_paths(small)["bees-0"] == topic_paths(small)["bees-1"]


def test_a_hidden_topic_is_nowhere_to_be_seen_but_its_records_are_found(small):
    bees, client = top(small, "bees"), create_app(small.instance.folder).test_client()
    small.edits.rename(bees, "Apiculture")
    small.edits.hide(bees)
    small.cluster(topics=3, seed=1)
    results = small.search("bees", scan=0.4)
    assert (results.total, results.topics, results.facets["topic"]) == (12, [], [])
    assert (small.placements("r1"), small.suggest("apicul")) == ([], [])
    assert "Apiculture" not in str(list(small.export(public=True)))
    for path in ("/", "/records/r1", "/search?q=bees", "/api/search?q=bees", "/sitemap.xml"):
        page = client.get(path)
        assert page.status_code == 200
        assert "Apiculture" not in page.text and f"/topics/{bees}" not in page.text
    assert client.get(f"/topics/{bees}").status_code == 404
    small.edits.unhide(bees)
    assert labels(small)[bees] == "Apiculture"


def test_a_preview_changes_nothing_and_matches_what_publishing_does(small):
    bees = top(small, "bees")
    edit = small.edits.rename(bees, "Apiculture").edit
    before = small.topics()
    preview = small.trees.build(Recipe(topics=1), preview=True)
    assert small.topics() == before
    assert (preview.kept, preview.new, preview.gone, preview.moved) == (0, 1, 3, 36)
    assert [lapsed.number for lapsed in preview.lapsed] == [edit]
    assert small.trees.publish(preview.tree) == preview
    assert redirect_target(small, bees) == preview.topics[0].id


def test_rolling_back_brings_back_ids_and_names_and_files_newer_records(small):
    with pytest.raises(CatalogError, match="no earlier tree"):
        small.trees.roll_back()
    bees = top(small, "bees")
    small.edits.rename(bees, "Apiculture")
    before = labels(small)
    (whole,) = small.cluster(topics=1)
    assert small.edits.history()[0].lapse
    small.add(records_on("bees", 1, first=20))
    for seed in range(6):
        small.cluster(seed=seed, preview=True)
    changes = small.trees.roll_back()
    assert [(fate.outcome, len(fate.goes_to)) for fate in changes.fates] == [("split", 3)]
    assert (labels(small), topic_paths(small)["bees-20"]) == (before, [bees])
    assert redirect_target(small, whole.id) == bees


def test_staff_names_stay_and_no_other_name_quotes_a_field_made_private(library):
    library.add([r | {"subjects": [f"Secret{r['id'][:3]}"]} for r in three_subjects()])
    assert "Secret" in str(library.topics())
    (whole,) = library.cluster(topics=1)
    library.edits.split(whole.id, 3)
    library.edits.rename(top(library, "bees"), "Apiculture")
    configure(library, 'private_fields = ["subjects"]')
    assert "Apiculture" in labels(library).values()
    for change in (library.status, library.edits.undo, library.edits.undo, library.trees.roll_back):
        change()
        assert "secret" not in str(library.topics()).lower()


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("rename", ("t1", " ")),
        ("rename", ("t1", "a\0b")),
        ("rename", ("t99", "Moss")),
        ("merge", ("t1", "t1")),
        ("merge", ("t1", "t4")),
        ("move", ("t1", "r1", "r99")),
        ("split", ("t1", 13)),
        ("split", ("t4",)),
        ("unhide", ("t1",)),
        ("undo", ()),
    ],
)
def test_an_edit_that_makes_no_sense_changes_nothing(small, action, arguments):
    before = small.topics()
    with pytest.raises(CatalogError):
        getattr(small.edits, action)(*arguments)
    assert (small.topics(), small.edits.history()) == (before, [])


def test_a_topic_is_given_by_its_name_unless_two_have_it(small):
    bees, glaciers, violins = (top(small, s) for s in ("bees", "glaciers", "violins"))
    small.edits.rename(bees, "Straße  café")
    assert small.edits.move(" STRASSE cafe\u0301 ", "r36").topic == bees
    for id in (glaciers, violins):
        small.edits.rename(id, "Twin")
    with pytest.raises(CatalogError, match="2 topics are called") as refusal:
        small.edits.merge("twin", bees)
    assert all(f"{id} for Twin" in str(refusal.value) for id in (glaciers, violins))


@pytest.mark.parametrize("settings", [{}, {"overlap": 0.9}])
def test_a_preview_has_one_size_for_each_topic_and_publishing_gives_it(small, settings):
    small.cluster("nmf", 3, settings=settings)
    small.edits.split(top(small, "bees"))
    small.add(records_on("bees", 5, first=20))
    tree = small.trees.build(Recipe("nmf", 3, settings=settings), preview=True).tree
    small.add(records_on("violins", 3, first=20))
    preview = small.trees.changes(tree)
    counts = {fate.topic.id: fate.topic.count for fate in preview.fates}
    assert counts == {topic.id: topic.size for topic in small.topics()}
    assert small.trees.publish(tree) == preview
    assert small.topics() == preview.topics
