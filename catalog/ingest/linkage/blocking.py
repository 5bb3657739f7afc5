"""Blocking: groups rows and stored records by key, so that only those in a block are compared."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from catalog.ingest.linkage.features import Features

T = TypeVar("T")

_LARGEST_BLOCK = 50


def shared_blocks(
    rows: Iterable[T], stored: Iterable[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[list[T], list[T]]]:
    """(rows, stored records) for each key that both sides have."""
    blocks: defaultdict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((rows, stored)):
        for item in items:
            blocks[key(item)][side].append(item)
    return (block for block in blocks.values() if all(block))


class BlockIndex:
    """Finds the stored records that share a blocking key with a row."""

    def __init__(self, stored: Iterable[Features]) -> None:
        self._blocks: defaultdict[object, list[Features]] = defaultdict(list)
        for record in stored:
            for key in record.blocking_keys():
                self._blocks[key].append(record)

    def candidates(self, row: Features) -> list[Features]:
        """Oversized blocks are skipped, except that of title with authors, which is truncated."""
        first, *others = (self._blocks.get(key, []) for key in row.blocking_keys())
        small = (record for block in others if len(block) <= _LARGEST_BLOCK for record in block)
        return list(dict.fromkeys([*first[:_LARGEST_BLOCK], *small]))
