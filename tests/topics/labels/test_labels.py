"""Tests the labels and keywords that topics get from phrases, subject headings and acronyms."""

import random
from itertools import permutations

import pytest

from catalog.topics.labels.headings import heading_in_direct_order
from support import configure, records_on, three_subjects, walk


def labels(library):
    return sorted(topic.label for topic in walk(library.topics()))


def test_labels_are_plain_words_whatever_else_the_text_holds(library):
    noise = " In 2019 the the glacier and glaciers."
    library.add(
        r | {"abstract": r["abstract"] + noise * ("glac" in r["id"])} for r in three_subjects()
    )
    assert labels(library) == ["Bees", "Glaciers", "Violins"]
    for topic in library.topics():
        assert not {"2019", "the"} & set(topic.keywords)
        assert not {"glacier", "glaciers"} <= set(topic.keywords)


def test_a_label_is_a_whole_phrase_as_the_records_spell_it(library):
    phrases = "part-of-speech tagging", "New Zealand", "café society", "iPhone repair"
    frames = "Notes on {}.", "What we know of {}, in brief.", "{} for all.", "A new look at {}."
    rng = random.Random(0)
    library.add(
        (
            {
                "title": frame.format(phrase).title(),
                "abstract": f"{n}: {rng.choice(frames).format(phrase)}",
            }
            for phrase in phrases
            for n, frame in enumerate(frames * 3)
        ),
        cluster=False,
    )
    library.cluster(topics=4)
    assert labels(library) == [
        "Café society",
        "New Zealand",
        "Part-of-speech tagging",
        "iPhone repair",
    ]


def test_a_heading_labels_a_topic_unless_every_topic_has_it(library):
    headings = {"bees": "Bee culture", "glaciers": "Glaciology", "violins": "Violin makers"}
    library.add(
        r
        | {"subjects": [f"{headings[r['id'].split('-')[0]]} -- Early works to 1800", "Nonfiction"]}
        for r in three_subjects()
    )
    assert labels(library) == sorted(headings.values())


def test_two_phrases_are_joined_where_one_does_not_cover(library):
    library.add([*records_on("bees"), *records_on("violins")], cluster=False)
    (topic,) = library.cluster(topics=1)
    assert topic.label in ("Bees and violins", "Violins and bees")


def test_configured_stop_words_are_in_no_label_or_keyword(small):
    configure(small, 'stop_words = ["Bee"]')
    topics = small.cluster(topics=3)
    assert not any("bees" in f"{topic.label} {topic.keywords}".lower() for topic in topics)
    assert small.search("bees").total == 12


def test_an_acronym_joins_what_it_stands_for(library):
    defined = {"abstract": "We study machine translation (MT)."}
    records = [
        *(defined | {"id": f"long-{n}", "title": f"Machine translation {n}"} for n in range(8)),
        *({"id": f"short-{n}", "title": f"MT {n}"} for n in range(8)),
    ]
    library.add([*records, *records_on("bees"), *records_on("violins")])
    assert ("Machine translation", 16) in [(topic.label, topic.size) for topic in library.topics()]


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Lincoln, Abraham, 1809-1865", "Abraham Lincoln"),
        ("Kennedy, John F. (John Fitzgerald), 1917-1963", "John F. Kennedy"),
        ("Napoleon I, Emperor of the French, 1769-1821", "Napoleon I"),
        ("Joan, of Arc, Saint, 1412-1431", "Joan of Arc"),
        ("Holmes, Sherlock (Fictitious character)", "Sherlock Holmes"),
        ("Byron, George Gordon Byron, Baron, 1788-1824", "George Gordon Byron"),
        ("Cooking, American", "American cooking"),
        ("Knowledge, Theory of", "Theory of knowledge"),
        ("Mars (Planet)", "Mars"),
        ("World War, 1914-1918", "World War I"),
        ("Peninsular War, 1807-1814", "Peninsular War"),
        ("Speeches, addresses, etc.", "Speeches, addresses, etc."),
    ],
)
def test_headings_are_put_in_natural_order(heading, name):
    assert heading_in_direct_order(heading, str.lower) == name


def test_a_catalog_in_capitals_gets_labels_in_ordinary_case(library):
    library.add(({"title": r["title"].upper()} for r in three_subjects()), cluster=False)
    library.cluster(topics=3)
    assert labels(library) == ["Bees", "Glaciers", "Violins"]


def test_headings_in_capitals_are_lowered_but_acronyms_are_not(library):
    headings = {"bees": "HONEY AND WAX", "glaciers": "NASA", "violins": "VARNISH"}
    library.add(r | {"subjects": [headings[r["id"].split("-")[0]]]} for r in three_subjects())
    assert labels(library) == ["Honey and wax", "NASA", "Varnish"]


def test_a_heading_is_not_cut_short(library):
    headings = {"bees": "Handbooks, manuals, etc.", "violins": "Luthiers -- Services for"}
    library.add(
        (
            r | {"subjects": [heading]}
            for name, heading in headings.items()
            for r in records_on(name)
        ),
        cluster=False,
    )
    library.cluster(topics=2)
    assert labels(library) == ["Handbooks, manuals, etc.", "Luthiers"]


def test_a_dangling_subdivision_is_no_label(library):
    owners = ["Children", "Teachers", "Women", "Veterans"] * 3
    served = zip(owners, records_on("violins"), strict=True)
    library.add(
        [
            *records_on("bees"),
            *(r | {"title": "", "subjects": [f"{who} -- Help for"]} for who, r in served),
        ],
        cluster=False,
    )
    library.cluster(topics=2)
    assert not any(label.endswith(" for") for label in labels(library))


def test_words_are_found_in_text_without_spaces(library):
    aspects = {"茶叶": "贸易 种植 文化 加工 价格", "铁路": "建设 运输 工程 桥梁 管理"}
    library.add(
        (
            {"title": f"{subject}{one}与{other}"}
            for subject, listed in aspects.items()
            for one, other in permutations(listed.split(), 2)
        ),
        cluster=False,
    )
    library.cluster(topics=2)
    assert labels(library) == ["茶叶", "铁路"]


def test_a_german_catalog_has_no_topic_of_volumes_and_no_english_and(library):
    library.add(
        (
            {"title": f"Über die {subject}, Band {n}", "language": "de"}
            for subject in ("Bienen", "Geigen")
            for n in range(12)
        ),
        cluster=False,
    )
    (topic,) = library.cluster(topics=1)
    assert topic.label in ("Bienen · Geigen", "Geigen · Bienen")
