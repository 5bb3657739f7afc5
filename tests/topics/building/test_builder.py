"""Tests building trees with default settings from tiny, noisy, multilingual and large catalogs."""

import json
import random

import pytest

from catalog.sample import BOOKS
from support import VOCABULARY, records_on, run, three_subjects, titled, topic_paths, walk


def subjects_by_topic(library):
    """For each top topic, the subjects of its records, which their ids give away."""
    found = {}
    for id, path in topic_paths(library).items():
        found.setdefault(path[0], set()).add(id.split("-")[0])
    return sorted(map(sorted, found.values()))


SEPARATED = [["bees"], ["glaciers"], ["violins"]]


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("each", [12, 100])
def test_the_number_of_topics_comes_from_the_data(library, count, each):
    subjects = list(VOCABULARY)[:count]
    library.add([record for subject in subjects for record in records_on(subject, each)])
    if count >= 4 or each == 12:
        assert subjects_by_topic(library) == [[subject] for subject in sorted(subjects)]
    assert all(len(subjects) == 1 for subjects in subjects_by_topic(library))


def test_copies_share_a_topic(library):
    copies = [records_on("bees", 1, first=50)[0] | {"id": f"bees-copy{n}"} for n in range(5)]
    library.add([*three_subjects(), *copies])
    assert len({tuple(path) for id, path in topic_paths(library).items() if "copy" in id}) == 1
    assert subjects_by_topic(library) == SEPARATED


@pytest.mark.parametrize(
    "titles",
    [
        [],
        ["Moss"],
        ["Moss", "Ferns", "Oak"],
        ["It", "To Be or Not to Be", "Us", "The"],
        ["???", "1984"],
    ],
)
def test_a_tiny_or_wordless_catalog_builds_browses_and_searches(library, titles):
    library.add(titled(*titles))
    assert sum(topic.size for topic in library.topics()) == len(titles)
    assert all(topic.label for topic in library.topics())
    for title in set(titles) - {"???"}:
        assert library.search(title).hits[0].title == title


def test_a_bare_title_of_rare_words_follows_its_author_or_a_word_prefix(library):
    records = [r | {"authors": ["Ames"] * (r["id"] == "violins-0")} for r in three_subjects()]
    bare = [
        {"id": "violins-bare", "title": "Memoirs", "authors": ["Ames"]},
        {"id": "glaciers-bare", "title": "Glaciology"},
        {"id": "nothing-bare", "title": "Zanzibar"},
    ]
    library.add([*records, *bare])
    assert subjects_by_topic(library) == sorted([*SEPARATED, ["nothing"]])
    assert library.topics()[-1].label == "Unsorted"


def test_boilerplate_makes_no_topic_and_no_label(library):
    notice = (
        " This item was digitised with generous funding from the Heritage Lottery Trust."
        " Reproduction requires written permission from the university copyright office."
        " Contact the reading room staff about access, fees, scanning and opening hours."
    )
    records = [r for subject in ("bees", "glaciers", "violins") for r in records_on(subject, 14)]
    library.add(r | {"abstract": r["abstract"] + notice * (r["year"] % 2)} for r in records)
    assert subjects_by_topic(library) == SEPARATED
    shown = " ".join(
        f"{t.label} {' '.join(t.keywords[:5])}" for t in walk(library.topics())
    ).lower()
    assert not {"digitised", "copyright", "permission", "funding"} & set(shown.split())


def test_long_texts_and_bare_titles_go_with_their_subjects(library):
    rng = random.Random(0)
    filler = [f"word{letter}{other}" for letter in "abcdefghij" for other in "klmnopqrst"]
    long = [
        {
            "id": f"{s}-long",
            "text": " ".join(rng.choices(filler + VOCABULARY[s].split() * 8, k=60_000)),
        }
        for s in ("bees", "glaciers", "violins")
    ]
    library.add([*(r | {"abstract": ""} if r["year"] % 3 else r for r in three_subjects()), *long])
    assert subjects_by_topic(library) == SEPARATED


def test_foreign_stop_words_make_no_topic_and_no_label(library):
    frames = "Le {} et les {} de la {} pour une {}", "Die {} und der {} von dem {} für eine {}"
    rng = random.Random(0)
    foreign = [
        {
            "id": f"{s}-foreign{n}",
            "title": frames[n % 2].format(*rng.sample(VOCABULARY[s].split(), 4)),
        }
        for s in ("bees", "glaciers", "violins")
        for n in range(6)
    ]
    library.add([*three_subjects(), *foreign])
    assert subjects_by_topic(library) == SEPARATED
    shown = " ".join(f"{t.label} {' '.join(t.keywords)}" for t in walk(library.topics())).lower()
    assert not set(" ".join(frames).lower().split()) & set(shown.split())


def test_any_order_and_a_fresh_process_give_the_same_tree(sample, tmp_path):
    lines = BOOKS.read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "reversed.jsonl").write_text("".join(reversed(lines)), encoding="utf-8")
    run("add", tmp_path / "reversed.jsonl", instance=tmp_path / "other")
    topics = json.loads(run("topics", "--json", instance=tmp_path / "other").stdout)
    rows = map(json.loads, run("export", instance=tmp_path / "other").stdout.splitlines())
    assert topics == [topic.as_json() for topic in sample.topics()]
    assert {row["source_id"]: row["topic_path"] for row in rows} == topic_paths(sample)


def test_related_topics_are_neighbours(sample):
    labels = [topic.label.lower() for topic in sample.topics()]
    one, other = (
        [word in label for label in labels].index(True) for word in ("science fic", "myster")
    )
    assert abs(one - other) == 1


def test_the_shape_of_a_large_tree(library, data):
    library.add(data / "large/papers-04.jsonl.xz")
    *top, unsorted = library.topics()
    assert 8 <= len(top) <= 25
    assert unsorted.size < 0.05 * len(library)
    for topic in walk(top):
        labels = [child.label for child in topic.children]
        assert len(set(labels)) == len(labels) != 1
        assert len(labels) <= 15
        assert topic.label not in labels or topic.label == "General"
        assert topic.children or topic.size <= 200
    assert sum(bool(topic.see_also) for topic in walk(top)) > len(top)


def test_a_title_that_most_records_share_is_a_topic(library):
    library.add([*titled(*["Parish gazette"] * 160), *three_subjects()])
    sizes = {topic.label: topic.size for topic in library.topics()}
    assert sizes == {"Parish gazette": 160, "Bees": 12, "Glaciers": 12, "Violins": 12}
