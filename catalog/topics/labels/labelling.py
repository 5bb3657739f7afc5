"""Gives every topic of a tree its name, and spells its keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from catalog.model.topics import TopicRow
from catalog.support.arrays import Ints
from catalog.topics.features.text import Text
from catalog.topics.labels.candidates import Candidates
from catalog.topics.labels.headings import heading_candidates
from catalog.topics.labels.keywords import TopicTerms
from catalog.topics.labels.languages import language_candidates
from catalog.topics.labels.passage import read_passage
from catalog.topics.labels.phrases import phrase_candidates
from catalog.topics.labels.selection import Labeller
from catalog.topics.labels.surface_forms import Speller, capitalised

MISCELLANY = "Miscellany"
_FIXED_LABELS = {"root": "", "general": "General", "unsorted": "Unsorted"}


def label_topics(tree: TopicTerms, text: Text) -> list[TopicRow]:
    """From the top down, so that no name repeats what those above it say. A label is kept."""
    passage = read_passage(text, tree.docs)
    speller = Speller(passage)
    candidates = Candidates.join(
        [
            heading_candidates(text, speller, tree.docs),
            language_candidates(passage, len(tree.docs)),
            *phrase_candidates(passage, speller, len(tree.docs)),
        ]
    )
    labeller = Labeller(text, candidates, tree.hierarchy, tree.homes, tree.members)

    def spelt(words: Ints) -> tuple[str, ...]:
        return tuple(map(speller.word, words.tolist()))

    topics, hierarchy = tree.topics, tree.hierarchy
    hints = {at: spelt(words) for at, words in tree.hints.items()}
    keywords = {at: spelt(w) for at, w in tree.keywords.items() if topics[at].kind != "unsorted"}
    labels = {at: _FIXED_LABELS[t.kind] for at, t in enumerate(topics) if t.kind != "topic"}
    kept = {at: t.label for at, t in enumerate(topics) if t.kind == "topic" and t.label}
    labels |= kept
    for parent in range(len(topics)):
        if children := [child for child in hierarchy.children(parent) if child not in labels]:
            above = [labels[ancestor] for ancestor in hierarchy.path(parent)]
            nearby = (at for top in (parent, *children) for at in hierarchy.children(top))
            in_use = [kept[at] for at in nearby if at in kept]
            labels.update(labeller.name_children(parent, children, above, in_use, hints))
            _settle(children, labels, keywords, in_use)
    return [
        replace(t, label=labels[at], keywords=keywords.get(at, ())) for at, t in enumerate(topics)
    ]


def _settle(
    siblings: list[int],
    labels: dict[int, str],
    keywords: Mapping[int, Sequence[str]],
    in_use: Sequence[str],
) -> None:
    """Where no phrase was left for a topic, or a sibling has its name, fall back on a keyword."""
    used = set(map(str.lower, in_use))
    for topic in sorted(siblings, key=lambda topic: topic not in labels):
        spare = list(map(capitalised, keywords[topic]))
        first = labels.get(topic)
        choices = [first, *(f"{first}: {word}" for word in spare)] if first else spare
        numbered = (f"{MISCELLANY} {n}" for n in range(2, len(siblings) + len(in_use) + 2))
        labels[topic] = next(n for n in [*choices, MISCELLANY, *numbered] if n.lower() not in used)
        used.add(labels[topic].lower())
