"""The analysis of a run of records. It needs nothing else, so shards are made side by side."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catalog.arrays import Array, Keys, Strings
from catalog.ids import RECORD_IDS
from catalog.index.analysis.ordering import SORT_KEYS
from catalog.index.building.chunks import Chunked
from catalog.index.building.facets import FacetPart
from catalog.index.facets import FACETS
from catalog.index.fields import FIELDS
from catalog.index.segment import NO_YEAR
from catalog.record import Record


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
    for name, key in SORT_KEYS.items():
        columns.update(Keys.pack(f"sort.{name}", map(key, records)))
    return Shard(
        text=Chunked.of({name: list(map(field.values, records)) for name, field in FIELDS.items()}),
        facets={name: FacetPart.of(facet, records) for name, facet in FACETS.items()},
        declared=[record.languages[0] if record.languages else "" for record in records],
        columns=columns,
    )
