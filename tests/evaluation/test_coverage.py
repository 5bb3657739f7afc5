"""Tests counting the records that contain a topic's label."""

import numpy as np
import pytest

from catalog.evaluation.coverage import count_covered
from support import titled

TITLES = (
    "Keeping bees",
    "The bee keeper's year",
    "Glaciers: a history",
    "Mountain glacier and bee",
    "Rock and roll",
    "Rock gardens",
)


@pytest.mark.parametrize(
    ("label", "docs", "count"),
    [
        ("Bees", range(6), 3),
        ("Bees", [1, 2], 1),
        ("History of glaciers", range(6), 1),
        ("Bees and glaciers", range(6), 4),
        ("Gardens, history and mountains", range(6), 3),
        ("Rock and roll · Bees", range(6), 4),
        ("The", range(6), 1),
        ("Violins", range(6), 0),
        ("???", range(6), 0),
    ],
)
def test_a_record_is_covered_if_it_has_every_word_of_one_phrase(library, label, docs, count):
    library.add(titled(*TITLES), cluster=False)
    with library.reading() as reader:
        assert count_covered(reader.snapshot.index, label, np.array(docs, np.int32)) == count
