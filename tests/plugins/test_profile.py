"""Tests the `profile` algorithm on Dattola's worked examples, and its convergence and overlap."""

import re
from collections import defaultdict
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.sample import load_sample
from catalog.web import create_app
from catalog_plugins.profile import Profile
from catalog_plugins.profile.rounds import LOOSE, Classifier, as_members
from matrices import corpus_of, count_tables, matrix_of, planted, rng, sets_matrix

FIRST_EXAMPLE = [{1, 2, 5}, {1, 2, 4, 5}, {1, 7, 8}, {1, 2, 3, 5}, {1, 8}, {3}, {6, 8}]
SECOND_EXAMPLE = [
    *({1, 2, 3, 4, 5, 11}, {1, 5, 6, 11, 12}, {3, 7, 8, 9, 12}, {3, 4, 7, 8}, {1, 5, 6, 7}),
    *({2, 3, 4, 9}, {2, 3, 4, 7, 8, 9, 10}, {2, 4, 5, 6, 7, 8, 10}, {1, 2, 4, 5, 6, 7, 10, 13}),
]
SIX_AND_THREE = [0, 0, 0, 0, 0, 0, 1, 1, 1]
THREE_AND_SIX = [0, 0, 0, 1, 1, 1, 1, 1, 1]


def start(classifier, primary):
    """The scores against the profiles of these clusters, and `primary` as an array."""
    primary = np.array(primary)
    return classifier.scores(classifier.profiles(as_members(primary, primary.max() + 1))), primary


def test_the_papers_first_example():
    classifier = Classifier(sets_matrix(FIRST_EXAMPLE), base=6, exponent=0)
    scores, primary = start(classifier, [0, 1, 0, 1, 0, 2, 2])
    profiles = classifier.profiles(as_members(primary, 3))
    assert [{c: value for c, value in enumerate(row) if value} for row in profiles] == [
        {1: 5, 2: 3, 5: 3, 7: 3, 8: 4},
        {1: 5, 2: 5, 3: 4, 4: 4, 5: 5},
        {3: 5, 6: 5, 8: 5},
    ]
    assert scores.max(axis=1).tolist() == [15, 19, 12, 19, 9, 5, 10]
    assert classifier.assign(scores, primary, 10).primary.tolist() == [1, 1, 0, 1, LOOSE, LOOSE, 2]


def test_clusters_of_one_are_dropped():
    classifier = Classifier(sets_matrix(FIRST_EXAMPLE), base=6, exponent=0)
    *_, last = classifier.plain_rounds(*start(classifier, [0, 1, 0, 1, 0, 2, 2]), 10)
    assert last.primary.tolist() == [1, 1, LOOSE, 1, LOOSE, LOOSE, LOOSE]


def test_doyles_rule_never_ends_on_the_papers_second_example():
    classifier = Classifier(sets_matrix(SECOND_EXAMPLE), base=7, exponent=0)
    rounds = list(islice(classifier.plain_rounds(*start(classifier, SIX_AND_THREE), 0), 20))
    assert rounds[0].scores.T.tolist() == [
        [29, 22, 23, 20, 19, 19, 28, 27, 28],
        [25, 14, 19, 21, 20, 20, 37, 39, 42],
    ]
    assert rounds[1].scores.T.tolist() == [
        [34, 29, 27, 21, 22, 21, 31, 31, 32],
        [22, 11, 17, 20, 17, 18, 32, 33, 34],
    ]
    assert [r.primary.tolist() for r in rounds] == [THREE_AND_SIX, SIX_AND_THREE] * 10


def test_the_guarded_form_ends_on_the_papers_second_example():
    classifier = Classifier(sets_matrix(SECOND_EXAMPLE), base=7, exponent=0)
    first, second = islice(classifier.guarded_rounds(*start(classifier, SIX_AND_THREE), 0), 20)
    assert (first.scores == second.scores).all(axis=0).tolist() == [False, True]
    assert second.scores[3].tolist() == [21, 21]
    assert second.primary.tolist() == [0, 0, 0, 1, 0, 0, 1, 1, 1]


@given(
    table=count_tables,
    seed=st.integers(0, 99),
    base=st.integers(2, 12),
    overlap=st.sampled_from([0, 1]),
    exponent=st.sampled_from([0, 7 / 8]),
    share=st.floats(0, 1),
)
def test_the_guarded_form_ends_at_a_fixed_cutoff(table, seed, base, overlap, exponent, share):
    classifier = Classifier(matrix_of(table > 0), base, overlap, exponent)
    scores, primary = start(classifier, rng(seed).integers(4, size=len(table)))
    cutoff = share * scores.max()
    rounds = list(islice(classifier.guarded_rounds(scores, primary, cutoff), 200))
    assert len(rounds) < 200

    # The proof's sum: how far the memberships stand above the cut-off. Only a drop lowers it.
    sums = [(r.scores - cutoff)[r.members].sum(dtype=float) for r in rounds]
    alive = [r.scores.any(axis=0).sum() for r in rounds]
    assert ((np.diff(sums) > 0) | (np.diff(alive) < 0)).all()


def test_the_score_is_divided_by_length_to_the_seven_eighths():
    classifier = Classifier(matrix_of(np.ones((1, 256))), base=3)
    assert start(classifier, [0])[0].item() == pytest.approx(2 * 256 / 128)


@pytest.mark.parametrize(("overlap", "joined"), [(0, 1), (0.2, 2), (0.6, 3), (1, 4)])
def test_overlap_reaches_from_the_best_score_down_to_the_cutoff(overlap, joined):
    classifier = Classifier(matrix_of([[1]]), base=2, overlap=overlap)
    result = classifier.assign(np.array([[20, 18.5, 14.5, 10, 9]]), np.array([LOOSE]), 10)
    assert result.members[0].tolist() == [cluster < joined for cluster in range(5)]


@pytest.mark.parametrize("loose", [0.15, 0.5])
def test_about_the_wanted_share_is_loose_unless_it_is_blended(loose):
    corpus = corpus_of(planted(rows=100)[0])
    primary = Profile(loose=loose, blend=False).classify(corpus, 4, rng()).primary
    assert np.mean(primary == LOOSE) == pytest.approx(loose, abs=0.02)
    assert LOOSE not in Profile(loose=loose).classify(corpus, 4, rng()).primary


def test_a_record_lists_all_its_topics_and_appears_under_each(library):
    load_sample(library)
    topics = library.cluster("profile", 12, depth=1, settings={"overlap": 0.6})
    client = create_app(library.instance.folder).test_client()

    def links(kind, *paths):
        pages = "".join(client.get(path).text for path in paths)
        return set(re.findall(rf'href="/{kind}/(\w+)', pages))

    topics_of = defaultdict(set)
    for topic in topics:
        pages = (f"/topics/{topic.id}?page={page}" for page in range(1, topic.size // 10 + 2))
        records = links("records", *pages)
        assert len(records) == topic.size
        for record in records:
            topics_of[record].add(topic.id)

    several = {
        record: its_topics for record, its_topics in topics_of.items() if len(its_topics) > 1
    }
    assert len(topics_of) == len(library)
    assert several
    for record, its_topics in several.items():
        assert links("topics", f"/records/{record}") == its_topics
