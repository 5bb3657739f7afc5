"""The text that names are drawn from, as one run of words with its punctuation marked."""

from dataclasses import dataclass

import numpy as np

from catalog.index.segment import BREAK
from catalog.support.arrays import Ints, Mask
from catalog.topics.features.text import Text

_PROSE_BUDGET = 10_000_000
"""Words of abstracts and full texts, shared evenly among the records."""
_MOST_WORDS = 400
_STALE = 0.1


@dataclass(frozen=True, eq=False)
class Passage:
    """Each array has an entry for each place. Titles come first, then headings, then prose."""

    text: Text
    forms: Ints
    rows: Ints
    joined: Mask
    """Whether the next word follows with no punctuation but a hyphen."""
    is_stale: Mask
    """Whether it is in a sentence that many records repeat."""
    headings: range


def read_passage(text: Text, docs: Ints) -> Passage:
    """`docs` gives the doc of each row."""
    share = min(_MOST_WORDS, _PROSE_BUDGET // len(docs))
    forms, rows, stops, stale = [], [], [], []
    for name, length in (("title", 60), ("subject", 100), ("abstract", share), ("text", share)):
        field = text.segment.fields[name]
        places, sizes = text.opening_positions(name, docs, length)
        forms.append(field.forms[places])
        rows.append(np.repeat(np.arange(len(docs), dtype=np.int32), sizes))
        stale.append(text.sentences[name].opening_weights(docs, sizes) < _STALE)
        paused = np.zeros(len(field.forms), bool)
        paused[field.pauses] = True
        stop = paused[places]
        stop[np.cumsum(sizes[sizes > 0]) - 1] = True
        stops.append(stop)
    run = np.concatenate([*forms, [BREAK]], dtype=np.int32)
    marks = text.punctuation
    return Passage(
        text=text,
        forms=run[:-1],
        rows=np.concatenate(rows),
        joined=~(np.concatenate(stops) | marks.closes[run[:-1]] | marks.opens[run[1:]]),
        is_stale=np.concatenate(stale),
        headings=range(len(forms[0]), len(forms[0]) + len(forms[1])),
    )
