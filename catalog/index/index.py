"""`Index`: an immutable list of segments, largest first, and the docs deleted from them."""

import json
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from catalog.index.segment import NO_DOCS, CollectionStatistics, Segment
from catalog.support.array_file import load_arrays
from catalog.support.arrays import Ints, Mask, distinct, locate, offsets

MANIFEST = "index.json"
DELETIONS = "deleted.arrays"


@dataclass(frozen=True, eq=False)
class Index:
    """A *doc* is a number that runs through the segments in order, as in Whoosh."""

    segments: Sequence[Segment] = ()
    deleted: Ints = field(default_factory=NO_DOCS.copy)
    """Docs, in order, whose record was withdrawn or has a newer doc."""

    @staticmethod
    def open(folder: Path) -> "Index":
        """Reads our own manifest, never Whoosh's table of contents, which is a pickle."""
        manifest = json.loads((folder / MANIFEST).read_text())
        segments = [
            Segment(folder / name, CollectionStatistics(**manifest["statistics"]))
            for name in manifest["segments"]
        ]
        return Index(segments, load_arrays(folder / DELETIONS)["deleted"])

    def __len__(self) -> int:
        return self.doc_count - len(self.deleted)

    @cached_property
    def bases(self) -> list[int]:
        """The first doc of each segment, and then the number of docs."""
        return [int(n) for n in offsets(np.array([len(s) for s in self.segments], np.int64))]

    @property
    def doc_count(self) -> int:
        return self.bases[-1]

    @property
    def language(self) -> str:
        """The collection's main language."""
        return self.segments[0].statistics.language if self.segments else "en"

    @property
    def is_compact(self) -> bool:
        return len(self.segments) <= 1 and not len(self.deleted)

    @cached_property
    def is_live(self) -> Mask:
        mask = np.ones(self.doc_count, bool)
        mask[self.deleted] = False
        return mask

    @cached_property
    def live(self) -> Ints:
        return np.flatnonzero(self.is_live).astype(np.int32)

    @cached_property
    def numbers(self) -> Ints:
        """Each doc's record number."""
        return _joined([segment.numbers for segment in self.segments])

    @cached_property
    def years(self) -> Ints:
        return _joined([segment.years for segment in self.segments])

    def segments_with_bases(self) -> Iterator[tuple[int, Segment]]:
        """Each segment with its first doc."""
        return zip(self.bases, self.segments, strict=False)

    def split(self, docs: Ints) -> Iterator[tuple[Segment, Ints]]:
        """Each segment, with those of the sorted `docs` that it holds as segment-local docs."""
        if len(self.segments) == 1:
            yield self.segments[0], docs
            return
        cuts = docs.searchsorted(np.array(self.bases, docs.dtype))
        for number, (base, segment) in enumerate(self.segments_with_bases()):
            yield segment, docs[cuts[number] : cuts[number + 1]] - base

    def segment_of(self, doc: int) -> tuple[Segment, int]:
        """The doc's segment, and its segment-local doc."""
        number = bisect_right(self.bases, doc) - 1
        return self.segments[number], doc - self.bases[number]

    def docs_of(self, numbers: Sequence[int]) -> Ints:
        """The live docs of these records, in the order of the docs."""
        wanted = np.array([n for n in numbers if n < 2**31], np.int32)
        found = [
            locate(segment.numbers, wanted)[1] + base
            for base, segment in self.segments_with_bases()
        ]
        docs = distinct(_joined(found)).astype(np.int32)
        return docs[~locate(self.deleted, docs)[0]]

    def has_word(self, word: str, fields: Collection[str]) -> bool:
        """Whether a live doc has this exact word. A vocabulary includes deleted docs' words."""
        for base, segment in self.segments_with_bases():
            if number := segment.word_number(word):
                for field_index in map(segment.fields.__getitem__, fields):
                    positions = field_index.positions(number)
                    # The first position nearly always settles it, so it is tried alone.
                    for batch in (positions[:1], positions[1:]):
                        if len(batch) and self.is_live[field_index.docs_at(batch) + base].any():
                            return True
        return False


def _joined(arrays: Sequence[Ints]) -> Ints:
    return arrays[0] if len(arrays) == 1 else np.concatenate([NO_DOCS, *arrays])
