"""`LabelText`: the opening words of each record's fields as one token array, to find labels in."""

from dataclasses import dataclass

import numpy as np

from catalog.index.segment import BREAK
from catalog.support.arrays import Ints, Mask
from catalog.topics.features.segment_text import SegmentText

_PROSE_BUDGET = 10_000_000
"""How many words of abstracts, and again of full texts, are shared evenly among the records."""
_MOST_WORDS = 400
_BOILERPLATE_WEIGHT = 0.1


@dataclass(frozen=True, eq=False)
class LabelText:
    """Each array has an entry for each position. Titles come first, then headings, then prose."""

    text: SegmentText
    forms: Ints
    rows: Ints
    joined: Mask
    """Whether the next word follows with no punctuation but a hyphen."""
    is_boilerplate: Mask
    """Whether it is in a sentence that many records repeat."""
    headings: range
    """The positions of the subject headings."""


def read_label_text(text: SegmentText, docs: Ints) -> LabelText:
    """`docs` gives the doc of each row."""
    share = min(_MOST_WORDS, _PROSE_BUDGET // len(docs))
    forms, rows, stops, boilerplate = [], [], [], []
    for name, length in (("title", 60), ("subject", 100), ("abstract", share), ("text", share)):
        field = text.segment.fields[name]
        positions, sizes = text.opening_positions(name, docs, length)
        forms.append(field.forms[positions])
        rows.append(np.repeat(np.arange(len(docs), dtype=np.int32), sizes))
        boilerplate.append(text.sentences[name].opening_weights(docs, sizes) < _BOILERPLATE_WEIGHT)
        paused = np.zeros(len(field.forms), bool)
        paused[field.punctuation_positions] = True
        stop = paused[positions]
        stop[np.cumsum(sizes[sizes > 0]) - 1] = True
        stops.append(stop)
    run = np.concatenate([*forms, [BREAK]], dtype=np.int32)
    punctuation = text.punctuation
    return LabelText(
        text=text,
        forms=run[:-1],
        rows=np.concatenate(rows),
        joined=~(np.concatenate(stops) | punctuation.closes[run[:-1]] | punctuation.opens[run[1:]]),
        is_boilerplate=np.concatenate(boilerplate),
        headings=range(len(forms[0]), len(forms[0]) + len(forms[1])),
    )
