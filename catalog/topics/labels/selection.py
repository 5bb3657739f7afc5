"""Selects each topic's label: the candidates that best cover it and set it apart from siblings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from catalog.analysis.words import is_unspaced, words
from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Floats, Ints, distinct, locate, top_k
from catalog.topics.features.segment_text import SegmentText
from catalog.topics.hierarchy import Hierarchy
from catalog.topics.labels.candidates import LabelCandidates
from catalog.topics.labels.surface_forms import capitalised

_SHORTLIST = 30
_DISCOUNT = 0.3
"""Subtracted from each count, so that a phrase in only a record or two covers little."""
_COVERAGE_EXPONENT = 0.6
"""How much covering the topic matters, against being peculiar to it."""
_MIN_COVERAGE = (0.6, 0.25)
"""A label that covers less of the topic than these looks for a second phrase, and for a third."""
_WORTH_JOINING = 0.6
"""What a further phrase must score on the remaining records, as a share of the first's score."""
_LONGEST_JOINED = 50
_SEPARATORS = (" and ", ",", ":", "&")

StemSet = frozenset[int]
"""The stem ids of a phrase's content words. Phrases with the same set are duplicates."""


@dataclass(frozen=True)
class _ScoredCandidate:
    candidate: int
    score: float


class Labeller:
    def __init__(
        self,
        text: SegmentText,
        candidates: LabelCandidates,
        hierarchy: Hierarchy,
        primary_leaves: Ints,
        members: Matrix,
    ) -> None:
        """`primary_leaves` is each row's leaf, and `members` is topics × rows."""
        self.text, self.candidates, self.hierarchy, self.primary_leaves = (
            text,
            candidates,
            hierarchy,
            primary_leaves,
        )
        self.counts = members @ candidates.postings.T.tocsr()
        self.sizes = np.diff(members.indptr)
        self.doc_freqs = candidates.postings.sum(axis=1)
        self.form_of = cache(candidates.form_of)
        self.stems_of = cache(partial(_content_stems, text))

    def label_children(
        self,
        parent: int,
        children: Sequence[int],
        above: Sequence[str],
        in_use: Sequence[str],
        hints: Mapping[int, Sequence[str]],
    ) -> Iterator[tuple[int, str]]:
        """The child with the highest score chooses first. One with no phrase left is skipped.

        `above` are the ancestors' labels, `in_use` those that topics nearby already have, and
        `hints` the words by which an algorithm named a child.
        """
        in_parent = self.counts[parent : parent + 1].toarray()[0]
        shortlists = {child: self._shortlist(child, in_parent) for child in children}
        ancestor_stems = frozenset[int]().union(*map(self.stems_of, above))
        taken = set(map(self.stems_of, in_use))

        def still_free(child: int) -> Iterator[_ScoredCandidate]:
            for option in shortlists[child]:
                if not (
                    self._option_stems(option) <= ancestor_stems
                    or self._option_stems(option) in taken
                ):
                    yield option

        def best_score(child: int) -> float:
            return shortlists[child][0].score if shortlists[child] else 0

        firsts = {}
        for child in sorted(children, key=best_score, reverse=True):
            wanted = self.stems_of(" ".join(hints.get(child, ()))) - ancestor_stems
            if first := next(
                (o for o in still_free(child) if wanted <= self._option_stems(o)), None
            ):
                firsts[child] = first
                taken.add(self._option_stems(first))
            elif wanted:
                new_words = [word for word in hints[child] if self.stems_of(word) & wanted]
                yield child, self._join_phrases(new_words)
        for child, first in firsts.items():
            chosen = [first]
            while child not in hints and (
                more := self._complement(child, chosen, still_free(child))
            ):
                chosen.append(more)
                taken.add(self._option_stems(more))
            yield child, self._join_phrases([self.form_of(option.candidate) for option in chosen])

    def _shortlist(self, topic: int, in_parent: Floats) -> list[_ScoredCandidate]:
        """Best first, by quality × coverage^0.6 × precision^0.4.

        Coverage is the share of the topic that holds the phrase, less that of its siblings.
        """
        run = slice(self.counts.indptr[topic], self.counts.indptr[topic + 1])
        candidates, counts = self.counts.indices[run], self.counts.data[run]
        size, parent_size = self.sizes[[topic, self.hierarchy.parents[topic]]]
        elsewhere = (in_parent[candidates] - counts) / max(parent_size - size, 1)
        coverage = np.maximum((counts - _DISCOUNT) / size - elsewhere, 0)
        # Chiefly against its siblings, but a word that is all over the catalog says little.
        precision = counts / (in_parent[candidates] ** 0.75 * self.doc_freqs[candidates] ** 0.25)
        fit = coverage**_COVERAGE_EXPONENT * precision ** (1 - _COVERAGE_EXPONENT)
        scores = fit * self.candidates.quality[candidates]
        # Ties go to the lower candidate number, whatever the order of the entries.
        best = top_k(scores * (1 - candidates * 1e-14), _SHORTLIST)
        return [
            _ScoredCandidate(int(candidates[i]), float(scores[i])) for i in best if scores[i] > 0
        ]

    def _complement(
        self, topic: int, chosen: list[_ScoredCandidate], options: Iterator[_ScoredCandidate]
    ) -> _ScoredCandidate | None:
        """The phrase that best names the records that the chosen leave out, if one is needed."""
        if len(chosen) > len(_MIN_COVERAGE):
            return None
        covered = distinct(np.concatenate([self._rows_with(option, topic) for option in chosen]))
        if len(covered) >= _MIN_COVERAGE[len(chosen) - 1] * self.sizes[topic]:
            return None
        so_far = " and ".join(self.form_of(option.candidate) for option in chosen)
        best, needed = None, _WORTH_JOINING * chosen[0].score
        for option in options:
            if option.score <= needed:
                break
            phrase = self.form_of(option.candidate)
            share_new = 1 - locate(covered, self._rows_with(option, topic))[0].mean()
            gain = option.score * share_new**0.75
            fits = len(so_far + phrase) <= _LONGEST_JOINED and not self._overlap(so_far, phrase)
            if fits and gain > needed:
                best, needed = option, gain
        return best

    def _rows_with(self, option: _ScoredCandidate, topic: int) -> Ints:
        matrix = self.candidates.postings
        rows = matrix.indices[matrix.indptr[option.candidate] : matrix.indptr[option.candidate + 1]]
        return rows[self.hierarchy.contains(topic, self.primary_leaves[rows])]

    def _overlap(self, one: str, other: str) -> bool:
        """Whether two phrases share a stem prefix, as "summary" and "summarization" do."""
        stems = self.text.segment.stems
        first, second = ({stems[stem_id][:5] for stem_id in self.stems_of(p)} for p in (one, other))
        return bool(first & second)

    def _option_stems(self, option: _ScoredCandidate) -> StemSet:
        return self.stems_of(self.form_of(option.candidate))

    def _join_phrases(self, phrases: Sequence[str]) -> str:
        """One label from one phrase or several. Only plain English ones are joined by "and"."""
        is_english = self.text.segment.statistics.language == "en" and not any(
            map(is_unspaced, phrases)
        )
        if not is_english or any(
            separator in phrase for phrase in phrases for separator in _SEPARATORS
        ):
            return " · ".join(map(capitalised, phrases))
        *most, last = phrases
        return capitalised(f"{', '.join(most)} and {last}" if most else last)


def _content_stems(text: SegmentText, phrase: str) -> StemSet:
    segment = text.segment
    known = [number for word in words(phrase) if (number := segment.words.find(word))]
    expanded = [word for number in known for word in text.acronyms.get(number, (number,))]
    return frozenset(int(segment.stem_of_word[w]) for w in expanded if text.is_content[w])
