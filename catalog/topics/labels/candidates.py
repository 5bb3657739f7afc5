"""`LabelCandidates`: phrases that could label a topic, with their postings and quality scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Floats, Ints, offsets


@dataclass(frozen=True, eq=False)
class LabelCandidates:
    postings: Matrix
    """Candidates × rows: 1 where the record has the phrase, or less for a passing mention."""
    quality: Floats
    """How good a label each would be for a topic that it fitted. About 1 for a sound phrase."""
    form_of: Callable[[int], str]
    """Gives a candidate's surface form."""

    @staticmethod
    def join(sources: Sequence["LabelCandidates"]) -> "LabelCandidates":
        starts = offsets(np.array([len(source.quality) for source in sources]))

        def form_of(candidate: int) -> str:
            number = int(starts.searchsorted(candidate, "right")) - 1
            return sources[number].form_of(candidate - int(starts[number]))

        postings = sparse.vstack([source.postings for source in sources], format="csr")
        return LabelCandidates(
            postings, np.concatenate([source.quality for source in sources]), form_of
        )


def incidence(candidates: Ints, rows: Ints, shape: tuple[int, int]) -> Matrix:
    """A matrix with 1 for each distinct pair of a candidate and a row."""
    pairs = candidates.astype(np.int32), rows.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), pairs), shape=shape)
    matrix.data[:] = 1
    return matrix
