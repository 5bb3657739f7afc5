"""Analyses a batch of records into a *shard*. Shards are independent, so are made in parallel."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catalog.index.building.chunks import ChunkedText
from catalog.index.building.facets import FacetShard
from catalog.index.schema import (
    SORT_KEYS,
    TERM_FACETS,
    index_values,
    sort_values,
)
from catalog.index.segment import NO_YEAR
from catalog.model.ids import RECORD_IDS
from catalog.model.record import FACETS, Record
from catalog.support.arrays import Array
from catalog.support.strings import ComparableStrings, Strings


@dataclass(frozen=True, eq=False)
class Shard:
    text: ChunkedText
    facets: dict[str, FacetShard]
    declared_languages: list[str]
    """The language code that each record declares, or an empty string."""
    columns: dict[str, Array]
    """Per-record arrays, which are concatenated over the shards to make those of the segment."""


def analyse(batch: Iterable[Record]) -> Shard:
    records = list(batch)
    columns: dict[str, Array] = {
        "numbers": np.array([RECORD_IDS.number(record.id) for record in records], np.int32),
        "years": np.array([record.year or NO_YEAR for record in records], np.int16),
        **dict(Strings.pack("titles", (record.display_title for record in records))),
        **dict(Strings.pack("source_ids", (record.source_id for record in records))),
    }
    for name, sort in SORT_KEYS.items():
        columns.update(ComparableStrings.pack(f"sort.{name}", sort_values(sort, records)))
    return Shard(
        text=ChunkedText.of(index_values(records)),
        facets={
            name: FacetShard.of(FACETS[name], field.texts(records))
            for name, field in TERM_FACETS.items()
        },
        declared_languages=[record.languages[0] if record.languages else "" for record in records],
        columns=columns,
    )
