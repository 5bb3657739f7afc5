"""What a source of names offers: phrases, the records that hold each, and how well each reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catalog.numerics.vectors import Matrix
from catalog.support.arrays import Floats, Ints, offsets


@dataclass(frozen=True, eq=False)
class Candidates:
    holders: Matrix
    """Candidates × rows: 1 where the record holds the phrase, or less for a passing mention."""
    quality: Floats
    """How good a name it would be for a topic that it fitted. About 1 for a sound phrase."""
    spell: Callable[[int], str]

    @staticmethod
    def join(sources: Sequence["Candidates"]) -> "Candidates":
        starts = offsets(np.array([len(source.quality) for source in sources]))

        def spell(candidate: int) -> str:
            number = int(starts.searchsorted(candidate, "right")) - 1
            return sources[number].spell(candidate - int(starts[number]))

        holders = sparse.vstack([source.holders for source in sources], format="csr")
        return Candidates(holders, np.concatenate([source.quality for source in sources]), spell)


def incidence(candidates: Ints, rows: Ints, shape: tuple[int, int]) -> Matrix:
    """1 for each distinct pair."""
    pairs = candidates.astype(np.int32), rows.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), pairs), shape=shape)
    matrix.data[:] = 1
    return matrix
