"""Gives every topic of a tree its name, keywords and see-also links."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from catalog.arrays import Ints, best_first
from catalog.plugin.corpus import Corpus
from catalog.plugin.vectors import Matrix
from catalog.store.trees import TopicRow
from catalog.topics.kinship import link_topics
from catalog.topics.naming.candidates import Candidates, incidence
from catalog.topics.naming.headings import heading_candidates
from catalog.topics.naming.labels import Labeller
from catalog.topics.naming.languages import language_candidates
from catalog.topics.naming.passage import read_passage
from catalog.topics.naming.phrases import phrase_candidates
from catalog.topics.naming.spelling import Speller, capitalised
from catalog.topics.outline import ROOT, Outline
from catalog.topics.terms import Terms
from catalog.topics.text import Text

KEYWORDS = 12
_FIXED_LABELS = {"root": "", "general": "General", "unsorted": "Unsorted"}


def name_topics(
    topics: Sequence[TopicRow],
    homes: Ints,
    text: Text,
    terms: Terms,
    corpus: Corpus,
    hints: Mapping[int, Ints],
) -> list[TopicRow]:
    """`homes` is each row's leaf. `hints` are the columns by which the algorithm named a topic."""
    outline = Outline.of([topic.parent for topic in topics])
    subtrees = _subtrees(outline, homes)
    passage = read_passage(text, terms.docs)
    speller = Speller(passage)
    sources = [
        heading_candidates(text, speller, terms.docs),
        language_candidates(passage, len(homes)),
        *phrase_candidates(passage, speller, len(homes)),
    ]
    labeller = Labeller(text, Candidates.join(sources), outline, homes, subtrees)

    def spell(column: int) -> str:
        return speller.word(int(terms.word_of_column[column]))

    spelt_hints = {topic: [spell(int(c)) for c in columns] for topic, columns in hints.items()}
    sums = subtrees @ corpus.tfidf
    sizes = np.diff(subtrees.indptr).clip(1)

    labels = {at: _FIXED_LABELS[t.kind] for at, t in enumerate(topics) if t.kind != "topic"}
    keywords = {}
    for parent in range(len(topics)):
        children = [c for c in outline.children(parent) if topics[c].kind != "unsorted"]
        if not children:
            continue
        above = [labels[ancestor] for ancestor in outline.path(parent)]
        to_name = [child for child in children if child not in labels]
        labels.update(labeller.name_children(parent, to_name, above, spelt_hints))
        in_parent = sums[parent : parent + 1].toarray()[0] / sizes[parent]
        for child in children:
            run = slice(sums.indptr[child], sums.indptr[child + 1])
            columns = sums.indices[run]
            lead = sums.data[run] / sizes[child] - 0.7 * in_parent[columns]
            best = [i for i in best_first(lead, KEYWORDS) if lead[i] > 0]
            keywords[child] = tuple(spell(int(column)) for column in corpus.columns[columns[best]])
        _settle(to_name, labels, keywords)
    named = [
        replace(t, label=labels[at], keywords=keywords.get(at, ())) for at, t in enumerate(topics)
    ]
    return link_topics(named, sums)


def _settle(
    siblings: list[int], labels: dict[int, str], keywords: Mapping[int, Sequence[str]]
) -> None:
    """Where no phrase was left for a topic, or a sibling has its name, fall back on a keyword."""
    used: set[str] = set()
    for topic in sorted(siblings, key=lambda topic: topic not in labels):
        spare = list(map(capitalised, keywords[topic]))
        first = labels.get(topic)
        choices = [first, *(f"{first}: {word}" for word in spare)] if first else spare
        numbered = (f"Miscellany {n}" for n in range(2, len(siblings) + 2))
        labels[topic] = next(
            n for n in [*choices, "Miscellany", *numbered] if n.lower() not in used
        )
        used.add(labels[topic].lower())


def _subtrees(outline: Outline, homes: Ints) -> Matrix:
    """Topics × rows: 1 where the row's home is the topic or below it."""
    topics, rows = [homes], [np.arange(len(homes))]
    while len(topics[-1]):
        below_root = topics[-1] > ROOT
        rows.append(rows[-1][below_root])
        topics.append(outline.parents[topics[-1][below_root]])
    return incidence(np.concatenate(topics), np.concatenate(rows), (len(outline), len(homes)))
