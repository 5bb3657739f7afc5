"""Tests that generated labels and keywords go when the records that contain them do."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from catalog import Catalog
from catalog.errors import NotFoundError
from catalog.topics.labels.verification import LabelVerifier
from catalog.web import create_app
from support import configure, records_on, three_subjects, topic_paths, walk

CASE = [
    {"id": "c1", "title": "Complaint against Jane Roe", "abstract": "On Jane Roe and conduct"},
    {"id": "c2", "title": "Hearing of Jane Roe", "abstract": "Hearing of Jane Roe on conduct"},
    {"id": "c3", "title": "Conduct handbook", "abstract": "On conduct, hearing and complaint"},
]


def labels(library):
    return {t.id: (t.label, t.keywords) for t in walk(library.topics())}


def label_text(library):
    return str(labels(library)).lower()


def topic_of(library, source_id):
    return topic_paths(library)[source_id][-1]


@pytest.fixture
def case(library):
    """r1 and r2 give their topic its label, and r3 is there too."""
    library.add([*CASE, *three_subjects()], cluster=False)
    library.cluster(topics=4)
    assert labels(library)[topic_of(library, "c3")][0] == "Jane Roe"
    return library


def withdraw(library):
    library.remove("r1", "r2")


def correct(library):
    for id in ("r1", "r2"):
        library.correct(id, {"title": "A case", "abstract": "On conduct"})


@pytest.mark.parametrize("change", [withdraw, correct])
def test_words_that_leave_the_records_leave_the_labels_and_no_other_topic_changes(case, change):
    before, topic = labels(case), topic_of(case, "c3")
    change(case)
    after = labels(case)
    assert "roe" not in label_text(case)
    assert "jane" not in label_text(case)
    assert "conduct" in str(after.pop(topic))
    assert after == {id: name for id, name in before.items() if id != topic}


def test_a_column_that_is_mapped_to_private_afterwards_leaves_the_labels(library):
    rows = [
        row | {"subjects": "Zanzibar"} if "bees" in row["id"] else row for row in three_subjects()
    ]
    library.add(rows, source="shelf", cluster=False)
    library.cluster(topics=3)
    assert "zanzibar" in label_text(library)
    library.add(rows, source="shelf", columns={"subjects": "private"})
    assert "zanzibar" not in label_text(library)
    assert labels(library)[topic_of(library, "bees-0")][0] == "Bees"


def test_a_label_stays_while_one_record_supports_it(case):
    case.remove("r1")
    assert labels(case)[topic_of(case, "c3")][0] == "Jane Roe"


@pytest.mark.parametrize("title", ["Roe and Jane on conduct", "Conduct of Jane, roe deer"])
def test_a_phrase_needs_the_phrase_and_in_the_topic_itself(case, title):
    case.correct("r3", {"title": title})
    case.correct("r4", {"title": "Bees of Jane Roe"})
    withdraw(case)
    assert "jane roe" not in labels(case)[topic_of(case, "c3")][0].lower()


def test_a_spelling_goes_with_the_last_record_that_has_it_in_whatever_topic(library):
    rows = three_subjects()
    for row in rows[:12]:
        row["abstract"] += " Mann."
    rows[-1]["text"] = "manns " * 30
    library.add(rows, cluster=False)
    library.cluster(topics=3)
    assert "manns" in labels(library)[topic_of(library, "bees-0")][1]
    library.remove("r36")
    assert "manns" not in label_text(library)


def test_a_label_given_by_staff_stays_and_its_undoing_brings_no_old_label_back(case):
    case.edits.rename(topic := topic_of(case, "c3"), "Roe case")
    withdraw(case)
    assert labels(case)[topic][0] == "Roe case"
    case.edits.undo()
    assert "roe" not in label_text(case)


@pytest.mark.parametrize("preview", [False, True])
def test_a_kept_tree_is_checked_when_it_is_published(case, preview):
    case.cluster(topics=4, preview=preview)
    withdraw(case)
    case.trees.publish(next(tree.number for tree in case.trees.kept() if not tree.is_live))
    assert "roe" not in label_text(case)


@pytest.mark.parametrize("ids", [("r1", "r2"), ("r1", "r2", "r3")])
def test_a_merge_loses_the_label_too(case, ids):
    bees = topic_of(case, "bees-0")
    label = labels(case)[bees][0]
    case.edits.merge(bees, topic_of(case, "c3"))
    case.remove(*ids)
    assert "roe" not in label_text(case)
    assert len(parts := labels(case)[bees][0].split("; ")) == 4 - len(ids)
    assert parts[0] == label
    case.edits.undo()
    assert "roe" not in label_text(case)


def test_the_parts_of_a_split_lose_the_label_too(case):
    case.edits.merge(bees := topic_of(case, "bees-0"), topic_of(case, "c3"))
    case.edits.split(bees)
    assert "jane roe" in label_text(case)
    withdraw(case)
    assert "roe" not in label_text(case)


def test_a_record_filed_after_a_split_supports_the_label_of_its_part(case):
    case.edits.merge(bees := topic_of(case, "bees-0"), topic_of(case, "c3"))
    case.edits.split(bees)
    case.add([{"id": "c4", "title": "Appeal of Jane Roe", "abstract": "On her conduct"}])
    withdraw(case)
    assert "jane roe" in label_text(case)
    case.remove("r40")
    assert "roe" not in label_text(case)


def test_an_emptied_topic_has_no_page_until_its_records_return(case):
    topic, client = topic_of(case, "c3"), create_app(case.instance.folder).test_client()
    case.remove("r1", "r2", "r3")
    for url in ("/topics/{}", "/api/topics/{}", "/?zoom={}", "/search?q=a&topic={}"):
        assert client.get(url.format(topic)).status_code == 404
    with pytest.raises(NotFoundError):
        case.search("", topic=topic)
    case.reinstate("r1", "r2", "r3")
    assert labels(case)[topic][0] == "Jane Roe"


def test_an_emptied_topic_that_holds_a_moved_record_has_a_label_but_not_its_old_one(case):
    case.edits.move(topic := topic_of(case, "c3"), "r4")
    case.remove("r1", "r2", "r3")
    assert labels(case)[topic] == ("Miscellany", [])


def test_topics_are_left_with_labels_when_no_text_is_public(case):
    configure(case, 'private_fields = ["title", "abstract"]')
    assert [label.split()[0] for label, _ in labels(case).values()] == ["Miscellany"] * 4


def test_a_change_of_public_fields_leaves_true_labels_alone(case):
    case.add(records_on("bees", 30, first=20))
    before = labels(case)
    configure(case, 'private_fields = ["year"]')
    assert labels(case) == before


def test_stale_labels_stored_by_the_first_release_go_at_the_upgrade(case):
    case.close()
    with closing(sqlite3.connect(case.instance.store)) as db, db:
        db.execute("INSERT INTO withdrawals (record, cause) VALUES (1, 'staff'), (2, 'staff')")
        db.execute("UPDATE trees SET named_from = '[[], []]'")
    shutil.rmtree(case.instance.snapshots)
    with Catalog(case.instance.folder) as upgraded:
        assert len(upgraded) == 37
        assert "roe" not in label_text(upgraded)


def test_every_label_and_keyword_of_a_fresh_tree_is_supported(sample):
    with sample.reading() as reader:
        tree, verifier = reader.snapshot.tree, LabelVerifier(reader.snapshot.index)
        rows = [verifier.without_unsupported(tree.row(p), tree.docs(p)) for p in range(len(tree))]
        assert rows == tree.rows()
