"""Looks up the postings of a leaf query: a word, phrase, prefix, range or fuzzy term.

All the words that a leaf expands to are scored as one term: inflections, the completions of a
prefix and the near spellings of a fuzzy term.
"""

from collections.abc import Callable

import numpy as np
from whoosh import query

from catalog.index.index import Index
from catalog.index.matches import NOTHING, Matches, union
from catalog.index.queries import Word
from catalog.index.schema import DEFAULT_FIELDS
from catalog.index.segment import FieldIndex, Segment
from catalog.support.arrays import Ints

_TERM_QUERIES = (Word, query.Term, query.Prefix, query.TermRange, query.FuzzyTerm)


def has_postings(leaf: query.Query) -> bool:
    return type(leaf) in _TERM_QUERIES or (type(leaf) is query.Phrase and leaf.slop == 1)


def postings(index: Index, leaf: query.Query) -> Matches:
    """The live docs that match the leaf, with BM25F frequencies in place of scores."""
    parts = [(base, _in_segment(segment, leaf)) for base, segment in index.segments_with_bases()]
    parts = [(base, part) for base, part in parts if len(part.docs)]
    if not parts:
        return NOTHING
    if len(parts) == 1 and parts[0][0] == 0:
        found = parts[0][1]
    else:
        docs = np.concatenate([part.docs + base for base, part in parts])
        found = Matches(docs, np.concatenate([part.scores for _, part in parts]))
    return found.where(index.is_live[found.docs]) if len(index.deleted) else found


def expansions(segment: Segment, leaf: query.Query) -> Ints:
    """The numbers of the segment's words that a leaf expands to, in any field."""
    words = segment.words
    match leaf:
        case Word():
            return segment.words_with_stems(segment.stem_ids(leaf.text))
        case query.Prefix():
            found = words.starting_with(leaf.text)
            return np.arange(max(found.start, 1), found.stop)
        case query.TermRange():
            # Nothing sorts between a word and that word with a NUL after it.
            low = words.position((leaf.start or "") + "\0" * leaf.startexcl)
            high = words.position(leaf.end + "\0" * (not leaf.endexcl)) if leaf.end else len(words)
            return np.arange(max(low, 1), high)
        case query.FuzzyTerm():
            from rapidfuzz.distance import Levenshtein

            near = segment.fuzzy_matcher.within(leaf.text, leaf.maxdist, Levenshtein.distance)
            start = leaf.text[: leaf.prefixlength]
            return np.array([word for word in near if words[word].startswith(start)], np.int32)
    numbers = segment.word_numbers(leaf.words if isinstance(leaf, query.Phrase) else [leaf.text])
    return numbers[numbers > 0]


def _in_segment(segment: Segment, leaf: query.Query) -> Matches:
    if isinstance(leaf, Word) and leaf.fieldname is None:
        return union([Matches(*segment.postings(stem)) for stem in segment.stem_ids(leaf.text)])
    words = expansions(segment, leaf)
    if not len(words) or (isinstance(leaf, query.Phrase) and len(words) < len(leaf.words)):
        return NOTHING
    if isinstance(leaf, query.Phrase):
        return _from_positions(segment, leaf.fieldname, lambda field: field.phrase_positions(words))
    from_stems = NOTHING
    if leaf.fieldname is None:
        # A stem's postings are summed already, and far shorter than the positions of its words.
        stem_ids, words = segment.complete_stems(words)
        from_stems = Matches(*segment.summed_postings(stem_ids))
    rest = _from_positions(segment, leaf.fieldname, lambda field: field.positions_of_any(words))
    return union([from_stems, rest])


def _from_positions(
    segment: Segment, fieldname: str | None, find_positions: Callable[[FieldIndex], Ints]
) -> Matches:
    """Postings computed from token positions, in one field or else in all default fields."""
    names = DEFAULT_FIELDS if fieldname is None else [fieldname]
    fields = [segment.fields[name] for name in names]
    found = [(field, find_positions(field)) for field in fields if len(field.forms)]
    return union(
        [Matches(*field.frequencies(positions)) for field, positions in found if len(positions)]
    )
