"""Names drawn from subject headings, which cataloguers have already made whole."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from catalog.arrays import Ints, Mask
from catalog.index.segment import Segment
from catalog.index.words import words
from catalog.topics.naming.candidates import Candidates, incidence

_MAIN, _SUBDIVISION, _QUALIFIED = 1.5, 1.1, 1.25
_MOST_WORDS = 6

_DASHES = re.compile(r"\s*(?:--|—|\s[-–/>]\s)\s*")
_PERSON = re.compile(r"([^,(]+), ([^,(]+?)\s*(?:\(.*\))?(?:,[^,]*)*?, [^,]*\d[^,]*")
_CHARACTER = re.compile(r"([^,(]+)(?:, ([^,(]+?))?(?:,[^(]*)? ?\((?:Fictitious|Legendary) char.*")
_NUMERAL = re.compile(r"\b[IVX]+$")


def heading_candidates(segment: Segment, docs: Ints, is_content: Mask) -> Candidates:
    """`docs` gives the doc of each row."""
    column = segment.facets["subject"]
    names: dict[str, tuple[int, str, float]] = {}
    pairs = []
    for heading, label in enumerate(column.labels):
        for name, quality in _readings(label):
            number, _, _ = names.setdefault(name.casefold(), (len(names), name, quality))
            if quality > names[name.casefold()][2]:
                names[name.casefold()] = number, name, quality
            pairs.append((number, heading))

    def has_substance(name: str) -> bool:
        found = [segment.words.find(word) or 0 for word in words(name)]
        return 0 < len(found) <= _MOST_WORDS and bool(is_content[found].any())

    readings, headings = np.array(pairs, np.int32).reshape(-1, 2).T
    parts = incidence(readings, headings, (len(names), len(column.keys)))
    entries = np.ones(len(column.values), np.float32), column.values, column.starts
    held = sparse.csr_array(entries, shape=(len(segment), len(column.keys)))[docs]
    holders = parts @ held.T.tocsr()
    holders.data[:] = 1
    spellings = [name for _, name, _ in names.values()]
    qualities = np.array([quality * has_substance(name) for _, name, quality in names.values()])
    return Candidates(holders, qualities, spellings.__getitem__)


def _readings(heading: str) -> Iterator[tuple[str, float]]:
    """ "France -- History -- 1789-1799" offers "France", "History" and "France: History"."""
    main, *subdivisions = (part.strip(" .*") for part in _DASHES.split(heading))
    main = _natural_name(main)
    yield main, _MAIN
    for subdivision in subdivisions:
        if subdivision and not re.search(r"\d", subdivision):
            yield subdivision, _SUBDIVISION
            yield f"{main}: {subdivision}", _QUALIFIED


def _natural_name(heading: str) -> str:
    """ "Lincoln, Abraham, 1809-1865" is "Abraham Lincoln"."""
    match = _CHARACTER.fullmatch(heading) or _PERSON.fullmatch(heading)
    if not match:
        return heading
    family, given = match[1].strip(), match[2]
    is_title = not given or " of " in given or _NUMERAL.search(family)
    if is_title:
        return family
    return (
        f"{given} {family}"
        if (" " not in family and match.re is _PERSON) or match.re is _CHARACTER
        else heading
    )
