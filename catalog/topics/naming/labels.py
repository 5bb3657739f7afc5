"""Chooses each topic's name: the phrase that best covers it and sets it apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from catalog.arrays import Floats, Ints, best_first
from catalog.index.stems import stemmer
from catalog.index.stopwords import function_words
from catalog.index.words import words
from catalog.plugin.vectors import Matrix
from catalog.topics.naming.candidates import Candidates
from catalog.topics.naming.spelling import capitalised
from catalog.topics.outline import Outline

_SHORTLIST = 30
_BREADTH = 0.6
"""How much covering the topic matters, against being peculiar to it."""
_COVERS = 0.6
"""A name that fewer of the topic's records hold looks for a second phrase."""
_WORTH_JOINING = 0.6
"""What a second phrase must score on the remaining records, as a share of the first's score."""
_LONGEST_PAIR = 52


@dataclass(frozen=True)
class _Option:
    candidate: int
    score: float


class Labeller:
    def __init__(
        self, candidates: Candidates, outline: Outline, homes: Ints, subtrees: Matrix, language: str
    ) -> None:
        """`homes` is each row's leaf, and `subtrees` is topics × rows."""
        self.candidates, self.outline, self.homes = candidates, outline, homes
        self.counts = subtrees @ candidates.holders.T.tocsr()
        self.sizes = np.diff(subtrees.indptr)
        self.everywhere = candidates.holders.sum(axis=1)
        self.language = language
        self.spell = cache(candidates.spell)
        self.stems = cache(self._stems)

    def name_children(
        self,
        parent: int,
        children: Sequence[int],
        above: Sequence[str],
        hints: dict[int, list[str]],
    ) -> Iterator[tuple[int, str]]:
        """The child with the strongest claim chooses first. `above` are the ancestors' names."""
        in_parent = self.counts[parent : parent + 1].toarray()[0]
        shortlists = {child: self._shortlist(child, in_parent) for child in children}
        said = frozenset().union(*map(self.stems, above))
        taken: set[frozenset[str]] = set()

        def strength(child: int) -> float:
            return max((option.score for option in shortlists[child]), default=0)

        firsts = {}
        for child in sorted(children, key=strength, reverse=True):
            options = [o for o in shortlists[child] if not self._stems_of(o) <= said]
            shortlists[child] = options
            wanted = self.stems(" ".join(hints.get(child, ())))
            free = [o for o in options if self._stems_of(o) not in taken]
            first = next((o for o in free if wanted <= self._stems_of(o) | said), None)
            if first:
                firsts[child] = first
                taken.add(self._stems_of(first))
            elif wanted:
                fresh = [word for word in hints[child] if not self.stems(word) <= said]
                yield child, _listed(fresh or hints[child])
        for child, first in firsts.items():
            others = [o for o in shortlists[child] if self._stems_of(o) not in taken]
            second = None if child in hints else self._complement(child, first, others)
            if second:
                taken.add(self._stems_of(second))
            yield child, _listed([self.spell(o.candidate) for o in (first, second) if o])

    def _shortlist(self, topic: int, in_parent: Floats) -> list[_Option]:
        run = slice(self.counts.indptr[topic], self.counts.indptr[topic + 1])
        candidates, counts = self.counts.indices[run], self.counts.data[run]
        size, parent_size = self.sizes[[topic, self.outline.parents[topic]]]
        elsewhere = (in_parent[candidates] - counts) / max(parent_size - size, 1)
        coverage = np.maximum((counts - 0.3) / size - elsewhere, 0)
        # Chiefly against its siblings, but a word that is all over the catalog says little.
        precision = counts / (in_parent[candidates] ** 0.75 * self.everywhere[candidates] ** 0.25)
        fit = coverage**_BREADTH * precision ** (1 - _BREADTH)
        scores = fit * self.candidates.quality[candidates]
        # The tiny slope settles ties the same way whatever the order of the entries.
        best = best_first(scores * (1 - candidates * 1e-14), _SHORTLIST)
        return [_Option(int(candidates[i]), float(scores[i])) for i in best if scores[i] > 0]

    def _complement(self, topic: int, first: _Option, options: list[_Option]) -> _Option | None:
        """The phrase that best names the records that the first leaves out, if one is needed."""
        covered = self._holders(first, topic)
        if len(covered) >= _COVERS * self.sizes[topic]:
            return None
        best, needed = None, _WORTH_JOINING * first.score
        for option in options:
            if option.score <= needed:
                break
            holders = self._holders(option, topic)
            gain = option.score * (1 - np.isin(holders, covered).mean()) ** 0.75
            length = len(self.spell(first.candidate) + self.spell(option.candidate))
            is_new = not _roots(self._stems_of(option)) & _roots(self._stems_of(first))
            if gain > needed and is_new and length <= _LONGEST_PAIR:
                best, needed = option, gain
        return best

    def _holders(self, option: _Option, topic: int) -> Ints:
        matrix = self.candidates.holders
        rows = matrix.indices[matrix.indptr[option.candidate] : matrix.indptr[option.candidate + 1]]
        return rows[self.outline.holds(topic, self.homes[rows])]

    def _stems_of(self, option: _Option) -> frozenset[str]:
        return self.stems(self.spell(option.candidate))

    def _stems(self, name: str) -> frozenset[str]:
        found = [word for word in words(name) if word not in function_words(self.language)]
        return frozenset(stemmer(self.language).stemWords(found))


def _roots(stems: frozenset[str]) -> set[str]:
    """Coarser than stems, so that "summary" is not joined to "summarization"."""
    return {stem[:5] for stem in stems}


def _listed(phrases: Sequence[str]) -> str:
    """One name from one phrase or several."""
    if any(mark in phrase for phrase in phrases for mark in (" and ", ",", ":", "&")):
        return " · ".join(map(capitalised, phrases))
    *most, last = phrases
    return capitalised(f"{', '.join(most)} and {last}" if most else last)
