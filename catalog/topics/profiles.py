"""Reads topic profiles: the word weights that rank topics for a query and file new records.

A word's weight in a topic is the root mean square of its BM25F weight in the topic's records.
Each segment has a file with its records' sums of squares, by stem and leaf, so a change to
the catalog adds a small file and leaves the large one alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catalog.index.index import Index
from catalog.index.segment import Segment
from catalog.support.array_file import load_arrays
from catalog.support.arrays import Array, Floats, Ints
from catalog.topics.tree import Tree


def profile_path(folder: Path, segment: Segment) -> Path:
    return folder / f"{segment.path.stem}.profiles"


@dataclass(frozen=True, eq=False)
class SquareSums:
    """One segment's sums of squared weights: stems × leaves, as CSR arrays with sorted leaves."""

    starts: Array
    leaves: Array
    sums: Array


@dataclass(frozen=True, eq=False)
class Profiles:
    tree: Tree
    parts: Sequence[SquareSums]
    """One for each segment."""

    @staticmethod
    def open(folder: Path, index: Index, tree: Tree) -> "Profiles":
        parts = [SquareSums(**load_arrays(profile_path(folder, s))) for s in index.segments]
        return Profiles(tree, parts)

    def weights(self, words: Sequence[Sequence[Iterable[int]]], topics: Ints) -> Floats:
        """Words × topics. Each word is given as its stem ids in each segment."""
        # A topic is a range of leaves, so its sum is the difference of two running sums.
        bounds = np.array([topics, self.tree.hierarchy.ends[topics]], np.int32)
        squares = np.zeros((len(words), len(topics)))
        for row, stems_by_segment in zip(squares, words, strict=True):
            for part, stem_ids in zip(self.parts, stems_by_segment, strict=True):
                for stem_id in stem_ids:
                    run = slice(part.starts[stem_id], part.starts[stem_id + 1])
                    running = np.zeros(run.stop - run.start + 1)
                    part.sums[run].cumsum(dtype=np.float64, out=running[1:])
                    before, through = running[part.leaves[run].searchsorted(bounds)]
                    row += through - before
        return np.sqrt(squares / np.maximum(self.tree.sizes[topics], 1))
