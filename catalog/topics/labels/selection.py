"""Chooses each topic's name: the phrase that best covers it and sets it apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from catalog.analysis.words import is_unspaced, words
from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Floats, Ints, best_first, distinct, locate
from catalog.topics.features.text import Text
from catalog.topics.hierarchy import Hierarchy
from catalog.topics.labels.candidates import Candidates
from catalog.topics.labels.surface_forms import capitalised

_SHORTLIST = 30
_BREADTH = 0.6
"""How much covering the topic matters, against being peculiar to it."""
_COVERS = (0.6, 0.25)
"""A name that fewer of the topic's records hold looks for a second phrase, and for a third."""
_WORTH_JOINING = 0.6
"""What a further phrase must score on the remaining records, as a share of the first's score."""
_LONGEST_JOINED = 50
_LIST_MARKS = (" and ", ",", ":", "&")

Meaning = frozenset[int]
"""The families of a phrase's content words. Phrases with one meaning are repeats."""


@dataclass(frozen=True)
class _Option:
    candidate: int
    score: float


class Labeller:
    def __init__(
        self,
        text: Text,
        candidates: Candidates,
        hierarchy: Hierarchy,
        homes: Ints,
        subtrees: Matrix,
    ) -> None:
        """`homes` is each row's leaf, and `subtrees` is topics × rows."""
        self.text, self.candidates, self.hierarchy, self.homes = text, candidates, hierarchy, homes
        self.counts = subtrees @ candidates.holders.T.tocsr()
        self.sizes = np.diff(subtrees.indptr)
        self.everywhere = candidates.holders.sum(axis=1)
        self.spell = cache(candidates.spell)
        self.meaning = cache(partial(_meaning, text))

    def name_children(
        self,
        parent: int,
        children: Sequence[int],
        above: Sequence[str],
        in_use: Sequence[str],
        hints: Mapping[int, Sequence[str]],
    ) -> Iterator[tuple[int, str]]:
        """The child with the strongest claim chooses first. One with no phrase left is skipped.

        `above` are the ancestors' names, `in_use` those that topics nearby already have, and
        `hints` the words by which an algorithm named a child.
        """
        in_parent = self.counts[parent : parent + 1].toarray()[0]
        shortlists = {child: self._shortlist(child, in_parent) for child in children}
        said = frozenset[int]().union(*map(self.meaning, above))
        taken = set(map(self.meaning, in_use))

        def still_free(child: int) -> Iterator[_Option]:
            for option in shortlists[child]:
                if not (self._meaning_of(option) <= said or self._meaning_of(option) in taken):
                    yield option

        def claim(child: int) -> float:
            return shortlists[child][0].score if shortlists[child] else 0

        firsts = {}
        for child in sorted(children, key=claim, reverse=True):
            wanted = self.meaning(" ".join(hints.get(child, ()))) - said
            if first := next((o for o in still_free(child) if wanted <= self._meaning_of(o)), None):
                firsts[child] = first
                taken.add(self._meaning_of(first))
            elif wanted:
                new_words = [word for word in hints[child] if self.meaning(word) & wanted]
                yield child, self._listed(new_words)
        for child, first in firsts.items():
            chosen = [first]
            while child not in hints and (
                more := self._complement(child, chosen, still_free(child))
            ):
                chosen.append(more)
                taken.add(self._meaning_of(more))
            yield child, self._listed([self.spell(option.candidate) for option in chosen])

    def _shortlist(self, topic: int, in_parent: Floats) -> list[_Option]:
        """Best first, by quality × coverage^0.6 × precision^0.4.

        Coverage is the share of the topic that holds the phrase, less that of its siblings.
        """
        run = slice(self.counts.indptr[topic], self.counts.indptr[topic + 1])
        candidates, counts = self.counts.indices[run], self.counts.data[run]
        size, parent_size = self.sizes[[topic, self.hierarchy.parents[topic]]]
        elsewhere = (in_parent[candidates] - counts) / max(parent_size - size, 1)
        coverage = np.maximum((counts - 0.3) / size - elsewhere, 0)
        # Chiefly against its siblings, but a word that is all over the catalog says little.
        precision = counts / (in_parent[candidates] ** 0.75 * self.everywhere[candidates] ** 0.25)
        fit = coverage**_BREADTH * precision ** (1 - _BREADTH)
        scores = fit * self.candidates.quality[candidates]
        # The tiny slope settles ties the same way whatever the order of the entries.
        best = best_first(scores * (1 - candidates * 1e-14), _SHORTLIST)
        return [_Option(int(candidates[i]), float(scores[i])) for i in best if scores[i] > 0]

    def _complement(
        self, topic: int, chosen: list[_Option], options: Iterator[_Option]
    ) -> _Option | None:
        """The phrase that best names the records that the chosen leave out, if one is needed."""
        if len(chosen) > len(_COVERS):
            return None
        covered = distinct(np.concatenate([self._holders(option, topic) for option in chosen]))
        if len(covered) >= _COVERS[len(chosen) - 1] * self.sizes[topic]:
            return None
        so_far = " and ".join(self.spell(option.candidate) for option in chosen)
        best, needed = None, _WORTH_JOINING * chosen[0].score
        for option in options:
            if option.score <= needed:
                break
            phrase = self.spell(option.candidate)
            share_new = 1 - locate(covered, self._holders(option, topic))[0].mean()
            gain = option.score * share_new**0.75
            fits = len(so_far + phrase) <= _LONGEST_JOINED and not self._overlap(so_far, phrase)
            if fits and gain > needed:
                best, needed = option, gain
        return best

    def _holders(self, option: _Option, topic: int) -> Ints:
        matrix = self.candidates.holders
        rows = matrix.indices[matrix.indptr[option.candidate] : matrix.indptr[option.candidate + 1]]
        return rows[self.hierarchy.holds(topic, self.homes[rows])]

    def _overlap(self, one: str, other: str) -> bool:
        """By the starts of the stems, so that "summary" is not joined to "summarization"."""
        stems = self.text.segment.stems
        first, second = ({stems[family][:5] for family in self.meaning(p)} for p in (one, other))
        return bool(first & second)

    def _meaning_of(self, option: _Option) -> Meaning:
        return self.meaning(self.spell(option.candidate))

    def _listed(self, phrases: Sequence[str]) -> str:
        """One name from one phrase or several. Only plain English phrases are joined by "and"."""
        is_english = self.text.segment.statistics.language == "en" and not any(
            map(is_unspaced, phrases)
        )
        if not is_english or any(mark in phrase for phrase in phrases for mark in _LIST_MARKS):
            return " · ".join(map(capitalised, phrases))
        *most, last = phrases
        return capitalised(f"{', '.join(most)} and {last}" if most else last)


def _meaning(text: Text, phrase: str) -> Meaning:
    segment = text.segment
    known = [number for word in words(phrase) if (number := segment.words.find(word))]
    in_full = [word for number in known for word in text.acronyms.get(number, (number,))]
    return frozenset(int(segment.stem_of_word[w]) for w in in_full if text.is_content[w])
