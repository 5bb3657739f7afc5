"""Tests filing records into an existing tree as they are added."""

from support import records_on, three_subjects, titled, topic_paths


def test_new_records_join_their_subject_and_old_ones_stay(small):
    before = topic_paths(small)
    small.add([*records_on("bees", 2, first=20), *records_on("violins", 1, first=20)])
    after = topic_paths(small)
    assert before.items() <= after.items()
    assert after["bees-20"] == after["bees-21"] == before["bees-0"]
    assert after["violins-20"] == before["violins-0"]


def test_a_record_like_no_other_is_unsorted_and_still_found(small):
    small.add(titled("The tariffs of Zanzibar"))
    assert (small.topics()[-1].label, small.topics()[-1].size) == ("Unsorted", 1)
    results = small.search("zanzibar", scan=0.1)
    assert (results.total, results.topics[0].label) == (1, "Unsorted")


def test_a_tree_of_a_handful_is_replaced_when_the_catalog_outgrows_it(library):
    library.add(titled("A first try"))
    library.add(three_subjects())
    paths = topic_paths(library)
    assert len({paths[f"{subject}-0"][0] for subject in ("bees", "glaciers", "violins")}) == 3
