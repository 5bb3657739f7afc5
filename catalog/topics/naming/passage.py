"""The text that names are drawn from, as one run of words with its punctuation marked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import regex

from catalog.arrays import Ints, Mask
from catalog.index.segment import Segment
from catalog.index.streams import BREAK
from catalog.index.words import is_unspaced, words
from catalog.topics.terms import opening_places

_PROSE_BUDGET = 10_000_000
"""Words of abstracts and full texts, shared evenly among the records."""
_MOST_WORDS = 400
_SPELLINGS_READ = 60

_OPENS = regex.compile(r"[^\p{L}\p{N}]")
_CLOSES = regex.compile(r"(?:[^\p{L}\p{N}\p{M}+#\-‐]|--)$")
_OUTER_PUNCTUATION = regex.compile(r"^[^\p{L}\p{N}]+|(?:['’]s)?[^\p{L}\p{N}\p{M}+#]*$")


@dataclass(frozen=True, eq=False)
class Passage:
    """Each array has an entry for each place. Titles and headings come before prose."""

    segment: Segment
    forms: Ints
    rows: Ints
    joined: Mask
    """Whether the next word follows with no punctuation but a hyphen."""
    hyphenated: Mask
    prose_start: int

    def spell(self, places: Ints, length: int) -> str:
        """The natural spelling of the phrase of this length that starts at these places."""
        step = max(1, len(places) // _SPELLINGS_READ)
        runs = Counter(map(tuple, self.forms[places[::step, None] + np.arange(length)].tolist()))
        spellings: Counter[str] = Counter()
        for run, count in runs.items():
            spellings[_join(self.segment.forms[form] for form in run)] += count
        return _natural(spellings)


def read_passage(segment: Segment, docs: Ints) -> Passage:
    """`docs` gives the doc of each row."""
    spellings = list(segment.forms)
    opens = np.array([not form or bool(_OPENS.match(form)) for form in spellings])
    closes = np.array([not form or bool(_CLOSES.search(form[-2:])) for form in spellings])
    hyphens = np.array([form.endswith(("-", "‐")) for form in spellings]) & ~closes

    share = min(_MOST_WORDS, _PROSE_BUDGET // len(docs))
    forms, rows, stops = [], [], []
    for name, length in (("title", 60), ("subject", 100), ("abstract", share), ("text", share)):
        text = segment.fields[name]
        places, sizes = opening_places(text, docs, length)
        forms.append(text.forms[places])
        rows.append(np.repeat(np.arange(len(docs), dtype=np.int32), sizes))
        paused = np.zeros(len(text.forms), bool)
        paused[text.pauses] = True
        stop = paused[places]
        stop[np.cumsum(sizes[sizes > 0]) - 1] = True
        stops.append(stop)
    all_forms = np.concatenate([*forms, [BREAK]], dtype=np.int32)
    joined = ~(np.concatenate(stops) | closes[all_forms[:-1]] | opens[all_forms[1:]])
    return Passage(
        segment=segment,
        forms=all_forms[:-1],
        rows=np.concatenate(rows),
        joined=joined,
        hyphenated=joined & hyphens[all_forms[:-1]],
        prose_start=len(forms[0]) + len(forms[1]),
    )


def _join(forms: Iterable[str]) -> str:
    text = ""
    for form in forms:
        is_tight = not text or text[-1] in "-‐" or (is_unspaced(text[-1]) and is_unspaced(form[0]))
        text += form if is_tight else f" {form}"
    return _OUTER_PUNCTUATION.sub("", text)


def _natural(spellings: Counter[str]) -> str:
    """The plural if it is at all usual, as in a heading, and no capitals that it can do without."""
    by_words: dict[str, Counter[str]] = {}
    for spelling, count in sorted(spellings.items()):
        by_words.setdefault(" ".join(words(spelling)), Counter())[spelling] = count
    variants = by_words[
        max(by_words, key=lambda key: by_words[key].total() * (1 + key.endswith("s")))
    ]
    usual = [spelling for spelling, count in variants.items() if count * 8 >= variants.total()]
    capitals = {spelling: sum(map(str.isupper, spelling)) for spelling in usual or variants}
    return min(capitals, key=lambda spelling: (capitals[spelling], -variants[spelling]))
