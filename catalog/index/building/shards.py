"""The analysis of a run of records. It needs nothing else, so shards are made side by side."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catalog.index.building.chunks import Chunked
from catalog.index.building.facets import FacetPart
from catalog.index.schema import (
    SORT_KEYS,
    TERM_FACETS,
    facet_values,
    index_values,
    sort_values,
)
from catalog.index.segment import NO_YEAR
from catalog.model.ids import RECORD_IDS
from catalog.model.record import FACETS, Record
from catalog.support.arrays import Array, Keys, Strings


@dataclass(frozen=True, eq=False)
class Shard:
    text: Chunked
    facets: dict[str, FacetPart]
    declared: list[str]
    """Each record's own word on its language."""
    columns: dict[str, Array]
    """Arrays of the segment that are those of its shards, end to end."""


def analyse(run: Iterable[Record]) -> Shard:
    records = list(run)
    columns: dict[str, Array] = {
        "numbers": np.array([RECORD_IDS.number(record.id) for record in records], np.int32),
        "years": np.array([record.year or NO_YEAR for record in records], np.int16),
        **dict(Strings.pack("titles", (record.display_title for record in records))),
        **dict(Strings.pack("source_ids", (record.source_id for record in records))),
    }
    for name, sort in SORT_KEYS.items():
        columns.update(Keys.pack(f"sort.{name}", sort_values(sort, records)))
    return Shard(
        text=Chunked.of(index_values(records)),
        facets={
            name: FacetPart.of(FACETS[name], facet_values(field, records))
            for name, field in TERM_FACETS.items()
        },
        declared=[record.languages[0] if record.languages else "" for record in records],
        columns=columns,
    )
