"""Finds the records similar to a record, and the words that explain its topic assignment."""

from itertools import islice

import numpy as np

from catalog.index.evaluator import QueryEvaluator
from catalog.index.queries import Word
from catalog.search.results import Hit, hits_of
from catalog.search.top_terms import top_k_terms, top_terms, weighted_query
from catalog.snapshot import Snapshot
from catalog.topics.hierarchy import ROOT

_WORDS_COMPARED = 20
_EXPLAINING_WORDS = 6


def similar(snapshot: Snapshot, doc: int, limit: int) -> list[Hit]:
    """The best matches for a query made of this record's top terms."""
    words = top_k_terms(top_terms(snapshot.index, doc), _WORDS_COMPARED)
    found = QueryEvaluator(snapshot.index).run(weighted_query(words))
    matches = found.without(np.array([doc], np.int32))
    return hits_of(snapshot.index, matches.best(limit))


def explain_assignment(snapshot: Snapshot, doc: int, leaf: int) -> list[str]:
    """The record's words that most tie it to the leaf, rather than to the catalog at large."""
    weights = top_k_terms(top_terms(snapshot.index, doc), 3 * _WORDS_COMPARED)
    stem_ids = [[s.stem_ids(word) for s in snapshot.index.segments] for word in weights]
    in_leaf, in_catalog = (snapshot.profiles.weights(stem_ids, np.array([leaf, ROOT])) ** 2).T
    # The record's own use of the word, at most 1, is no evidence.
    excess = in_leaf - 1 / snapshot.tree.sizes[leaf] - in_catalog
    ties = {word: w * e for (word, w), e in zip(weights.items(), excess.tolist(), strict=True)}
    segment, local_doc = snapshot.index.segment_of(doc)
    strongest = (word for word, tie in top_k_terms(ties, len(ties)).items() if tie > 0)
    shared = (word for word in strongest if _is_shared(snapshot, word, leaf))
    return [segment.as_written(word, local_doc) for word in islice(shared, _EXPLAINING_WORDS)]


def _is_shared(snapshot: Snapshot, word: str, leaf: int) -> bool:
    """Whether two live docs of the leaf have the word. Profiles still count deleted ones."""
    if not len(snapshot.index.deleted):
        return True
    docs = QueryEvaluator(snapshot.index).postings(Word(None, word)).docs
    return int(snapshot.tree.contains(leaf, docs).sum()) > 1
