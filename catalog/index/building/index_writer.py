"""Writes an updated index to a new folder: adds a segment, merges small ones, marks deletions."""

import json
import logging
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from catalog.index.building.segment_writer import write_segment
from catalog.index.index import DELETIONS, MANIFEST, Index
from catalog.index.segment import Segment
from catalog.index.whoosh.codec import write_table_of_contents
from catalog.model.record import Record
from catalog.support.array_file import link_or_copy, save_arrays
from catalog.support.arrays import Mask

logger = logging.getLogger(__name__)

Fetch = Callable[[Sequence[int]], Iterable[Iterable[Record]]]
"""Gives the records with these numbers, in batches that each become a shard."""

_SIZE_RATIO = 8
"""A segment stays as it is while it is this many times the size of the new one."""
_MAX_DELETED_SHARE = 0.2


def update_index(
    old: Index,
    folder: Path,
    fetch: Fetch,
    put: Sequence[int],
    drop: Sequence[int] = (),
) -> Index:
    """`put` are the numbers of new and changed records, and `drop` those of withdrawn ones.

    Small or much-deleted segments are merged into the new one, so there are never more than
    about log8(N), and the cost of a change follows its size.
    """
    is_live = old.is_live.copy()
    is_live[old.docs_of([*put, *drop])] = False
    kept = _segments_to_keep(old, is_live, len(put))
    end = old.bases[kept]
    numbers = sorted({*put, *old.numbers[end:][is_live[end:]].tolist()})

    segments = list(old.segments[:kept])
    for segment in segments:
        link_or_copy(segment.path, folder)
    statistics = segments[0].statistics if segments else None
    if numbers:
        path = folder / f"{secrets.token_hex(6)}.segment"
        statistics = write_segment(path, fetch(numbers), len(numbers), statistics)
        segments.append(Segment(path, statistics))
        if merged := len(old.segments) - kept:
            logger.info("Merged %d segment(s) into a new one of %d records", merged, len(numbers))

    deleted = np.flatnonzero(~is_live[:end]).astype(np.int32)
    save_arrays(folder / DELETIONS, [("deleted", deleted)])
    manifest = {
        "statistics": statistics and asdict(statistics),
        "segments": [s.path.name for s in segments],
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))
    index = Index.open(folder)
    write_table_of_contents(folder, index)
    return index


def _segments_to_keep(index: Index, is_live: Mask, incoming: int) -> int:
    """How many of the leading segments stay unmerged."""
    live = [
        int(is_live[base : base + len(segment)].sum())
        for base, segment in index.segments_with_bases()
    ]
    too_deleted = (
        n for n, s in enumerate(index.segments) if live[n] < (1 - _MAX_DELETED_SHARE) * len(s)
    )
    kept = next(too_deleted, len(live))
    while kept and live[kept - 1] < _SIZE_RATIO * (incoming + sum(live[kept:])):
        kept -= 1
    return kept
