"""Tests the topics that a search shows, `scan`, the order of a browsed topic, and regrouping."""

import pytest

from support import records_on, three_subjects, topic_paths, walk


def test_an_ambiguous_word_shows_its_senses_with_true_counts_and_best_records(library):
    ambiguous = {
        f"{subject}-{n}" for subject, count in (("bees", 5), ("violins", 3)) for n in range(count)
    }
    library.add(
        r | {"abstract": r["abstract"] + " Bridge." * (r["id"] in ambiguous)}
        for r in three_subjects()
    )
    results = library.search("bridge")
    assert [(topic.label, topic.count) for topic in results.topics] == [("Bees", 5), ("Violins", 3)]
    for topic in results.topics:
        inside = library.search("bridge", topic=topic.id)
        assert inside.total == topic.count
        assert [hit.id for hit in topic.hits] == [hit.id for hit in inside.hits[:3]]


def test_offered_topics_are_at_a_useful_depth_and_never_inside_each_other(library, data):
    library.add(data / "large/papers-04.jsonl.xz")
    top = {topic.id for topic in library.topics()}
    below = {topic.id: {t.id for t in walk(topic.children)} for topic in walk(library.topics())}
    broad, narrow = (library.search(query).topics for query in ("machine translation", "anaphora"))
    assert broad[0].id in top
    assert narrow[0].id not in top
    for offered in (broad, narrow):
        assert not any(other.id in below[topic.id] for topic in offered for other in offered)


def test_scan_scores_only_the_best_topics_and_says_so(small):
    small.add([{"id": "violins-outlier", "title": "Rosin, varnish, bow, spruce, maple and honey"}])
    everything, scanned = small.search("honey", 50), small.search("honey", 50, scan=0.4)
    assert (everything.scanned, scanned.scanned, scanned.in_scope) == (37, 12, 37)
    assert {hit.source_id for hit in everything.hits} - {hit.source_id for hit in scanned.hits} == {
        "violins-outlier"
    }
    assert small.search("honey", 50, scan=1) == everything


@pytest.mark.parametrize("scan", [0.1, 0.25, 0.5])
def test_scan_keeps_to_its_share(sample, scan):
    assert (
        0 < sample.search("history of the world", any=True, scan=scan).scanned <= scan * len(sample)
    )


def test_a_blank_query_lists_a_topic_with_its_typical_records_first(small):
    small.add([{"id": "bees-odd", "title": "Tariffs, imports, exports and wax"}])
    hits = small.search("", 50, topic=topic_paths(small)["bees-0"][0]).hits
    assert (len(hits), hits[-1].source_id) == (13, "bees-odd")


def test_results_can_be_regrouped_whatever_the_tree(library):
    records = [r for subject in ("bees", "glaciers", "violins") for r in records_on(subject, 15)]
    library.add([r | {"abstract": r["abstract"] + " Survey."} for r in records], cluster=False)
    library.add(records_on("lighthouses"), cluster=False)
    groups = library.regroup("survey")
    assert sorted(group.label for group in groups) == ["Bees", "Glaciers", "Violins"]
    for group in groups:
        assert {hit.source_id.split("-")[0] for hit in group.hits} == {group.label.lower()}
    assert library.regroup("zanzibar") == []
    assert len(library.regroup("year:2004 bees")[0].hits) == 1
