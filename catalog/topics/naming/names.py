"""Gives every topic of a tree its name, keywords and see-also links."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from catalog.arrays import Ints, best_first, grouped
from catalog.index.segment import Segment
from catalog.plugin.corpus import Corpus
from catalog.plugin.vectors import Matrix
from catalog.store.trees import TopicRow
from catalog.topics.naming.candidates import Candidates, incidence
from catalog.topics.naming.headings import heading_candidates
from catalog.topics.naming.labels import Labeller
from catalog.topics.naming.passage import Passage, read_passage
from catalog.topics.naming.phrases import phrase_candidates
from catalog.topics.outline import ROOT, Outline
from catalog.topics.terms import Terms, content_words

KEYWORDS = 12
_FIXED_LABELS = {"root": "", "general": "General", "unsorted": "Unsorted"}


def name_topics(
    topics: Sequence[TopicRow],
    homes: Ints,
    segment: Segment,
    terms: Terms,
    corpus: Corpus,
    stop_words: Iterable[str],
    hints: Mapping[int, Ints],
) -> list[TopicRow]:
    """`homes` is each row's leaf. `hints` are the columns by which the algorithm named a topic."""
    outline = Outline.of([topic.parent for topic in topics])
    subtrees = _subtrees(outline, homes)
    passage = read_passage(segment, terms.docs)
    is_content = content_words(segment, stop_words)
    sources = [
        heading_candidates(segment, terms.docs, is_content),
        *phrase_candidates(passage, is_content, len(homes)),
    ]
    labeller = Labeller(Candidates.join(sources), outline, homes, subtrees, segment.basis.language)
    spell = _Speller(passage, terms)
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
    return [
        replace(topic, label=labels[at], keywords=keywords.get(at, ()))
        for at, topic in enumerate(topics)
    ]


def _settle(
    siblings: list[int], labels: dict[int, str], keywords: Mapping[int, Sequence[str]]
) -> None:
    """Where no phrase was left for a topic, or a sibling has its name, fall back on a keyword."""
    used: set[str] = set()
    for topic in sorted(siblings, key=lambda topic: topic not in labels):
        spare = [word[0].upper() + word[1:] for word in keywords[topic]]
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


class _Speller:
    """Spells a column of the term matrix as the records do."""

    def __init__(self, passage: Passage, terms: Terms) -> None:
        self.passage, self.terms = passage, terms
        segment = passage.segment
        self.places, self.starts = grouped(segment.word_of_form[passage.forms], len(segment.words))
        self.spellings: dict[int, str] = {}

    def __call__(self, column: int) -> str:
        if column not in self.spellings:
            word = int(self.terms.word_of_column[column])
            places = self.places[self.starts[word] : self.starts[word + 1]]
            plain = self.passage.segment.words[word]
            self.spellings[column] = self.passage.spell(places, 1) if len(places) else plain
        return self.spellings[column]
