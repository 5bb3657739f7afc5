"""A generated name or keyword stands only while the topic's own live records support it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from catalog import Catalog
from catalog.errors import NotFoundError
from catalog.topics.labels.support import Support
from catalog.web import create_app
from support import configure, homes, records_on, three_subjects, walk

CASE = [
    {"id": "c1", "title": "Complaint against Jane Roe", "abstract": "On Jane Roe and conduct"},
    {"id": "c2", "title": "Hearing of Jane Roe", "abstract": "Hearing of Jane Roe on conduct"},
    {"id": "c3", "title": "Conduct handbook", "abstract": "On conduct, hearing and complaint"},
]


def names(library):
    return {t.id: (t.label, t.keywords) for t in walk(library.topics())}


def said(library):
    return str(names(library)).lower()


def topic_of(library, source_id):
    return homes(library)[source_id][-1]


@pytest.fixture
def case(library):
    """r1 and r2 give their topic its name, and r3 is there too."""
    library.add([*CASE, *three_subjects()], cluster=False)
    library.cluster(topics=4)
    assert names(library)[topic_of(library, "c3")][0] == "Jane Roe"
    return library


def withdraw(library):
    library.remove("r1", "r2")


def correct(library):
    for id in ("r1", "r2"):
        library.correct(id, {"title": "A case", "abstract": "On conduct"})


@pytest.mark.parametrize("change", [withdraw, correct])
def test_words_that_leave_the_records_leave_the_names_and_no_other_topic_changes(case, change):
    before, topic = names(case), topic_of(case, "c3")
    change(case)
    after = names(case)
    assert "roe" not in said(case)
    assert "jane" not in said(case)
    assert "conduct" in str(after.pop(topic))
    assert after == {id: name for id, name in before.items() if id != topic}


def test_a_column_that_is_mapped_to_private_afterwards_leaves_the_names(library):
    rows = [
        row | {"subjects": "Zanzibar"} if "bees" in row["id"] else row for row in three_subjects()
    ]
    library.add(rows, source="shelf", cluster=False)
    library.cluster(topics=3)
    assert "zanzibar" in said(library)
    library.add(rows, source="shelf", columns={"subjects": "private"})
    assert "zanzibar" not in said(library)
    assert names(library)[topic_of(library, "bees-0")][0] == "Bees"


def test_a_name_stays_while_one_record_supports_it(case):
    case.remove("r1")
    assert names(case)[topic_of(case, "c3")][0] == "Jane Roe"


@pytest.mark.parametrize("title", ["Roe and Jane on conduct", "Conduct of Jane, roe deer"])
def test_a_phrase_needs_the_phrase_and_in_the_topic_itself(case, title):
    case.correct("r3", {"title": title})
    case.correct("r4", {"title": "Bees of Jane Roe"})
    withdraw(case)
    assert "jane roe" not in names(case)[topic_of(case, "c3")][0].lower()


def test_a_spelling_goes_with_the_last_record_that_has_it_in_whatever_topic(library):
    rows = three_subjects()
    for row in rows[:12]:
        row["abstract"] += " Mann."
    rows[-1]["text"] = "manns " * 30
    library.add(rows, cluster=False)
    library.cluster(topics=3)
    assert "manns" in names(library)[topic_of(library, "bees-0")][1]
    library.remove("r36")
    assert "manns" not in said(library)


def test_a_name_given_by_staff_stays_and_its_undoing_brings_no_old_name_back(case):
    case.edits.rename(topic := topic_of(case, "c3"), "Roe case")
    withdraw(case)
    assert names(case)[topic][0] == "Roe case"
    case.edits.undo()
    assert "roe" not in said(case)


@pytest.mark.parametrize("preview", [False, True])
def test_a_kept_tree_is_checked_when_it_is_published(case, preview):
    case.cluster(topics=4, preview=preview)
    withdraw(case)
    case.trees.publish(next(tree.number for tree in case.trees.kept() if not tree.is_live))
    assert "roe" not in said(case)


@pytest.mark.parametrize("ids", [("r1", "r2"), ("r1", "r2", "r3")])
def test_a_merge_loses_the_name_too(case, ids):
    bees = topic_of(case, "bees-0")
    label = names(case)[bees][0]
    case.edits.merge(bees, topic_of(case, "c3"))
    case.remove(*ids)
    assert "roe" not in said(case)
    assert len(parts := names(case)[bees][0].split("; ")) == 4 - len(ids)
    assert parts[0] == label
    case.edits.undo()
    assert "roe" not in said(case)


def test_the_parts_of_a_split_lose_it_too(case):
    case.edits.merge(bees := topic_of(case, "bees-0"), topic_of(case, "c3"))
    case.edits.split(bees)
    assert "jane roe" in said(case)
    withdraw(case)
    assert "roe" not in said(case)


def test_a_record_filed_after_a_split_supports_the_name_of_its_part(case):
    case.edits.merge(bees := topic_of(case, "bees-0"), topic_of(case, "c3"))
    case.edits.split(bees)
    case.add([{"id": "c4", "title": "Appeal of Jane Roe", "abstract": "On her conduct"}])
    withdraw(case)
    assert "jane roe" in said(case)
    case.remove("r40")
    assert "roe" not in said(case)


def test_an_emptied_topic_has_no_page_until_its_records_return(case):
    topic, client = topic_of(case, "c3"), create_app(case.instance.folder).test_client()
    case.remove("r1", "r2", "r3")
    for url in ("/topics/{}", "/api/topics/{}", "/?zoom={}", "/search?q=a&topic={}"):
        assert client.get(url.format(topic)).status_code == 404
    with pytest.raises(NotFoundError):
        case.search("", topic=topic)
    case.reinstate("r1", "r2", "r3")
    assert names(case)[topic][0] == "Jane Roe"


def test_an_emptied_topic_that_holds_a_moved_record_has_a_name_but_not_its_old_one(case):
    case.edits.move(topic := topic_of(case, "c3"), "r4")
    case.remove("r1", "r2", "r3")
    assert names(case)[topic] == ("Miscellany", [])


def test_topics_are_left_with_names_when_no_text_is_public(case):
    configure(case, 'private_fields = ["title", "abstract"]')
    assert [label.split()[0] for label, _ in names(case).values()] == ["Miscellany"] * 4


def test_a_change_of_public_fields_leaves_true_names_alone(case):
    case.add(records_on("bees", 30, first=20))
    before = names(case)
    configure(case, 'private_fields = ["year"]')
    assert names(case) == before


def test_stale_names_stored_by_the_first_release_go_at_the_upgrade(case):
    case.close()
    with closing(sqlite3.connect(case.instance.store)) as db, db:
        db.execute("INSERT INTO withdrawals (record, cause) VALUES (1, 'staff'), (2, 'staff')")
        db.execute("UPDATE trees SET named_from = '[[], []]'")
    shutil.rmtree(case.instance.snapshots)
    with Catalog(case.instance.folder) as upgraded:
        assert len(upgraded) == 37
        assert "roe" not in said(upgraded)


def test_every_name_and_keyword_of_a_fresh_tree_is_supported(sample):
    with sample.reading() as reader:
        tree, support = reader.snapshot.tree, Support(reader.snapshot.index)
        assert [support.supported(tree.row(at), tree.docs(at)) for at in range(len(tree))] == (
            tree.rows()
        )
