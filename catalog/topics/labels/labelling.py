"""Labels all the topics of a tree: gathers candidates, selects among them and resolves clashes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from catalog.model.topics import TopicRow
from catalog.support.arrays import Ints
from catalog.topics.features.segment_text import SegmentText
from catalog.topics.labels.candidates import LabelCandidates
from catalog.topics.labels.headings import heading_candidates
from catalog.topics.labels.label_text import read_label_text
from catalog.topics.labels.languages import language_candidates
from catalog.topics.labels.phrases import phrase_candidates
from catalog.topics.labels.selection import Labeller
from catalog.topics.labels.surface_forms import SurfaceForms, capitalised
from catalog.topics.labels.topic_terms import TopicTerms

MISCELLANY = "Miscellany"
_FIXED_LABELS = {"root": "", "general": "General", "unsorted": "Unsorted"}


def label_topics(
    topics: Sequence[TopicRow], terms: TopicTerms, text: SegmentText
) -> list[TopicRow]:
    """The topics with labels, keywords and see-also links. An existing label is kept.

    It works from the top down, so that no label repeats what its ancestors' labels say.
    """
    label_text = read_label_text(text, terms.docs)
    surface_forms = SurfaceForms(label_text)
    candidates = LabelCandidates.join(
        [
            heading_candidates(text, surface_forms, terms.docs),
            language_candidates(label_text, len(terms.docs)),
            *phrase_candidates(label_text, surface_forms, len(terms.docs)),
        ]
    )
    labeller = Labeller(text, candidates, terms.hierarchy, terms.primary_leaves, terms.members)

    def forms_of(words: Ints) -> tuple[str, ...]:
        return tuple(map(surface_forms.word, words.tolist()))

    hierarchy = terms.hierarchy
    hints = {p: forms_of(words) for p, words in terms.hints.items()}
    keywords = {p: forms_of(w) for p, w in terms.keywords.items() if topics[p].kind != "unsorted"}
    labels = {p: _FIXED_LABELS[t.kind] for p, t in enumerate(topics) if t.kind != "topic"}
    kept = {p: t.label for p, t in enumerate(topics) if t.kind == "topic" and t.label}
    labels |= kept
    for parent in range(len(topics)):
        if children := [child for child in hierarchy.children(parent) if child not in labels]:
            above = [labels[ancestor] for ancestor in hierarchy.path(parent)]
            nearby = (p for top in (parent, *children) for p in hierarchy.children(top))
            in_use = [kept[p] for p in nearby if p in kept]
            labels.update(labeller.label_children(parent, children, above, in_use, hints))
            _make_distinct(children, labels, keywords, in_use)
    return [
        replace(
            t, label=labels[p], keywords=keywords.get(p, ()), see_also=terms.see_also.get(p, ())
        )
        for p, t in enumerate(topics)
    ]


def _make_distinct(
    siblings: list[int],
    labels: dict[int, str],
    keywords: Mapping[int, Sequence[str]],
    in_use: Sequence[str],
) -> None:
    """Where no phrase was left for a topic, or a sibling has its label, fall back on a keyword."""
    used = set(map(str.lower, in_use))
    for topic in sorted(siblings, key=lambda topic: topic not in labels):
        fallbacks = list(map(capitalised, keywords[topic]))
        first = labels.get(topic)
        choices = [first, *(f"{first}: {word}" for word in fallbacks)] if first else fallbacks
        numbered = (f"{MISCELLANY} {n}" for n in range(2, len(siblings) + len(in_use) + 2))
        labels[topic] = next(n for n in [*choices, MISCELLANY, *numbered] if n.lower() not in used)
        used.add(labels[topic].lower())
