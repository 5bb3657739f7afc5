"""Tests query evaluation and segment merging against a stock Whoosh index and plain BM25F."""

import math
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import index as whoosh_index
from whoosh import query
from whoosh.filedb.filestore import RamStorage

from catalog.analysis.words import words
from catalog.index import bm25
from catalog.index.building.index_writer import update_index
from catalog.index.evaluator import QueryEvaluator
from catalog.index.index import Index
from catalog.index.matches import union
from catalog.index.queries import Word
from catalog.index.schema import INDEX_FIELDS, index_values
from catalog.index.whoosh.schema import make_schema
from catalog.model.record import Record

FORMS = [
    "whale",
    "Whales",
    "whaling",
    "wheel",
    "sail",
    "SAILS,",
    "sáil-wheel",
    "the",
    "(ship)",
    "ships",
    "c++",
    "茶叶",
    "—",
    "oar",
]
WORDS = sorted({*words(" ".join(FORMS)), "absent"})
SEARCHED = ("title", "abstract", "subject")
stem = Stemmer.Stemmer("english").stemWord

texts = st.lists(st.sampled_from(FORMS), max_size=6).map(" ".join)
contents = st.fixed_dictionaries(
    {"title": texts, "abstract": texts, "subjects": st.lists(texts, max_size=2).map(tuple)}
)


@st.composite
def histories(draw):
    """A first import, then small rounds of puts and drops, which leave several segments."""
    first = dict(enumerate(draw(st.lists(contents, min_size=25, max_size=40)), 1))
    numbers = st.integers(1, 45)
    change = st.tuples(st.dictionaries(numbers, contents, max_size=2), st.sets(numbers, max_size=2))
    return [(first, set()), *draw(st.lists(change, max_size=3))]


fields, terms = st.sampled_from(SEARCHED), st.sampled_from(WORDS)
leaves = st.one_of(
    st.builds(query.Term, fields, terms),
    st.builds(query.Phrase, fields, st.lists(terms, min_size=2, max_size=3)),
    st.builds(query.Prefix, fields, st.sampled_from(["w", "wha", "sail", "x"])),
    st.builds(query.TermRange, fields, terms, terms, st.booleans(), st.booleans()),
    st.builds(query.FuzzyTerm, fields, st.sampled_from(["whal", "shp", "wheal"])),
    st.builds(query.Wildcard, fields, st.sampled_from(["wh*l*", "s?il"])),
)
trees = st.recursive(
    leaves,
    lambda children: st.one_of(
        st.builds(query.And, st.lists(children, min_size=1, max_size=3)),
        st.builds(query.Or, st.lists(children, min_size=1, max_size=3)),
        st.builds(lambda a, b: query.And([a, query.Not(b)]), children, children),
    ),
    max_leaves=5,
)


@contextmanager
def indexed(history):
    """The index after the history, its folder, and the records that are then live."""
    live, index = {}, Index()
    with TemporaryDirectory() as root:
        for put, drop in history:
            live |= {n: Record(id=f"r{n}", **content) for n, content in put.items()}
            live = {n: record for n, record in live.items() if n not in drop}
            folder = Path(mkdtemp(dir=root))
            fetch = lambda numbers, live=live: [map(live.get, numbers)]  # noqa: E731
            index = update_index(index, folder, fetch, sorted(put.keys() - drop), sorted(drop))
        yield index, folder, live


def stock_index(records):
    index = RamStorage().create_index(make_schema())
    with index.writer() as writer:
        for record in records:
            # The filler stands for the gap that keeps a phrase inside one value.
            texts = {name: " 0 ".join(index_values([record])[name][0]) for name in SEARCHED}
            writer.add_document(id=record.id, **texts)
    return index


def ids_by_whoosh(searcher, tree):
    """Each leaf goes to Whoosh. Its Boolean matchers have faults, so sets stand in for them."""
    if isinstance(tree, query.Not):
        return {doc["id"] for doc in searcher.documents()} - ids_by_whoosh(searcher, tree.query)
    if isinstance(tree, query.And | query.Or):
        combine = set.intersection if isinstance(tree, query.And) else set.union
        return combine(*(ids_by_whoosh(searcher, child) for child in tree))
    return {hit["id"] for hit in searcher.search(tree, limit=None)}


def scores(index, tree):
    matches = QueryEvaluator(index).run(tree)
    return dict(zip((f"r{n}" for n in index.numbers[matches.docs]), matches.scores, strict=True))


@settings(max_examples=60)
@given(histories(), st.lists(trees, min_size=8, max_size=8))
def test_matches_are_those_of_a_stock_index(history, queries):
    with (
        indexed(history) as (index, folder, live),
        stock_index(live.values()).searcher() as stock,
        whoosh_index.open_dir(str(folder)).searcher() as on_our_codec,
    ):
        for tree in queries:
            expected = ids_by_whoosh(stock, tree)
            assert set(scores(index, tree)) == expected
            assert ids_by_whoosh(on_our_codec, tree) == expected


def plain_bm25f(records, mean_length, word, names):
    frequencies = {}
    for record in records:
        for name in names:
            field, text = INDEX_FIELDS[name], words(" ".join(index_values([record])[name][0]))
            if count := sum(stem(other) == stem(word) for other in text):
                norm = 1 - field.b + field.b * len(text) / mean_length(name)
                frequencies[record.id] = frequencies.get(record.id, 0) + field.weight * count / norm
    idf = math.log(1 + (len(records) - len(frequencies) + 0.5) / (len(frequencies) + 0.5))
    return {id: idf * f / (bm25.K1 + f) for id, f in frequencies.items()}


@settings(max_examples=40)
@given(histories(), st.none() | fields)
def test_word_scores_are_plain_bm25f(history, field):
    with indexed(history) as (index, _, live):
        mean_length = index.segments[0].statistics.mean_length
        for word in WORDS:
            expected = plain_bm25f(live.values(), mean_length, word, [field] if field else SEARCHED)
            assert scores(index, Word(field, word)) == pytest.approx(expected, rel=1e-4)


@settings(max_examples=20)
@given(histories(), leaves.filter(lambda leaf: not isinstance(leaf, query.Wildcard)))
def test_the_default_fields_sum_the_frequencies_of_each(history, leaf):
    def frequencies(field):
        in_field = copy(leaf)
        in_field.fieldname = field
        return QueryEvaluator(index).postings(in_field)

    with indexed(history) as (index, _, _):
        together, apart = frequencies(None), union([frequencies(field) for field in SEARCHED])
        assert together.docs.tolist() == apart.docs.tolist()
        assert together.scores == pytest.approx(apart.scores, rel=1e-4)


@settings(max_examples=20)
@given(histories(), trees, st.randoms(use_true_random=False))
def test_searching_within_docs_equals_filtering_the_full_result(history, tree, rng):
    with indexed(history) as (index, _, _):
        within = np.array(sorted(rng.sample(index.live.tolist(), 10)), np.int32)
        whole, narrowed = (
            QueryEvaluator(index).run(tree).within(within),
            QueryEvaluator(index).run(tree, within),
        )
        assert narrowed.docs.tolist() == whole.docs.tolist()
        assert narrowed.scores == pytest.approx(whole.scores)


def test_mean_lengths_are_over_the_records_that_have_the_field():
    put = {1: {"title": "a b c", "abstract": "d e f g"}, 2: {"title": "a"}}
    with indexed([(put, set())]) as (index, _, _):
        assert index.segments[0].statistics.mean_lengths == {"title": 2, "abstract": 4}


def test_scores_of_words_add_up():
    put = {1: {"title": "whale ship"}, 2: {"title": "whale"}, 3: {"title": "sea"}}
    with indexed([(put, set())]) as (index, _, _):
        whale, ship = Word(None, "whale"), Word(None, "ship")
        both = scores(index, whale)["r1"] + scores(index, ship)["r1"]
        assert scores(index, query.And([whale, ship])) == pytest.approx({"r1": both})
        either = pytest.approx(scores(index, whale) | {"r1": both})
        assert scores(index, query.Or([whale, ship])) == either
        assert scores(index, query.AndMaybe(whale, ship)) == either
        assert set(scores(index, query.AndNot(whale, ship))) == {"r2"}


def test_small_changes_make_small_segments_that_are_merged_as_they_grow():
    history = [({n: {"title": "whale"} for n in range(1, 101)}, set())]
    sizes = []
    for n in range(101, 121):
        history.append(({n: {"title": "ship"}}, set()))
        with indexed(history) as (index, _, _):
            sizes.append([len(segment) for segment in index.segments])
    assert sizes[0] == [100, 1]
    assert max(map(len, sizes)) == 3
    assert sizes[-1][0] > 100
