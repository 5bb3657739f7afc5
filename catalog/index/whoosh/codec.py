"""A read-only Whoosh codec over the index's segments, so that Whoosh's searcher works on them.

Whoosh's table of contents names `SegmentEntry` and the analyzer by their import paths.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import index as whoosh_index
from whoosh.codec import base
from whoosh.codec.whoosh3 import W3Segment
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.matching import LeafMatcher, ReadTooFar
from whoosh.reading import MultiReader, SegmentReader, TermInfo, TermNotFound
from whoosh.searching import Searcher

from catalog.index.index import Index
from catalog.index.segment import FieldIndex, Segment
from catalog.index.whoosh.schema import make_schema
from catalog.model.ids import RECORD_IDS
from catalog.support.arrays import Ints
from catalog.support.strings import SortedStrings

_INDEX_NAME = "MAIN"
Term = tuple[str, bytes]


def write_table_of_contents(folder: Path, index: Index) -> None:
    """Make the folder one that `whoosh.index.open_dir` opens."""
    contents = whoosh_index.TOC(make_schema(), _entries(index), generation=1)
    contents.write(FileStorage(str(folder)), _INDEX_NAME)


def stock_searcher(index: Index) -> Searcher:
    """Whoosh's searcher over segments that are already open. Use it in one thread."""
    schema = make_schema()
    readers = [
        SegmentReader(RamStorage(), schema, entry, codec=ArrayCodec(segment))
        for entry, segment in zip(_entries(index), index.segments, strict=True)
    ]
    return Searcher(readers[0] if len(readers) == 1 else MultiReader(readers))


def _entries(index: Index) -> list["SegmentEntry"]:
    return [SegmentEntry(segment, deleted) for segment, deleted in index.split(index.deleted)]


class SegmentEntry(W3Segment):
    """A segment's entry in Whoosh's table of contents."""

    def __init__(self, segment: Segment, deleted: Ints) -> None:
        super().__init__(None, _INDEX_NAME, len(segment), segment.path.stem, set(deleted.tolist()))
        self.file_name = segment.path.name
        self.statistics = segment.statistics

    def codec(self) -> "ArrayCodec":
        return ArrayCodec()


class ArrayCodec(base.Codec):
    """Read-only: records go in through the catalog, which keeps the store in step."""

    def __init__(self, segment: Segment | None = None) -> None:
        self.segment = segment

    def terms_reader(self, storage: Any, entry: SegmentEntry) -> "TermsReader":
        return TermsReader(self._open(storage, entry))

    def per_document_reader(self, storage: Any, entry: SegmentEntry) -> "PerDocumentReader":
        return PerDocumentReader(self._open(storage, entry), entry)

    def _open(self, storage: Any, entry: SegmentEntry) -> Segment:
        if self.segment is None:
            self.segment = Segment(Path(storage.folder, entry.file_name), entry.statistics)
        return self.segment


class PerDocumentReader(base.PerDocumentReader):
    def __init__(self, segment: Segment, entry: SegmentEntry) -> None:
        self.segment = segment
        self.doc_count, self.doc_count_all = entry.doc_count, entry.doc_count_all
        self.has_deletions, self.is_deleted = entry.has_deletions, entry.is_deleted
        self.deleted_docs = entry.deleted_docs

    def doc_field_length(self, doc: int, field: str, default: int = 0) -> int:
        return int(self._lengths(field)[doc]) or default

    def field_length(self, field: str) -> int:
        return int(self._lengths(field).sum())

    def min_field_length(self, field: str) -> int:
        return int(self._lengths(field).min())

    def max_field_length(self, field: str) -> int:
        return int(self._lengths(field).max())

    def stored_fields(self, doc: int) -> dict[str, str]:
        return {
            "id": RECORD_IDS.of(self.segment.numbers[doc]),
            "source_id": self.segment.source_ids[doc],
            "title": self.segment.titles[doc],
        }

    def _lengths(self, field: str) -> Ints:
        field_index = self.segment.fields.get(field)
        return field_index.lengths if field_index else np.zeros(len(self.segment), np.int32)


class TermsReader(base.TermsReader):
    def __init__(self, segment: Segment) -> None:
        self.segment = segment

    def __contains__(self, term: Term) -> bool:
        return self.frequency(*term) > 0

    def indexed_field_names(self) -> list[str]:
        return sorted(name for name, field in self.segment.fields.items() if len(field.forms))

    def cursor(self, field: str, field_type: Any) -> "TermCursor":
        return TermCursor(self.segment.words, self.segment.fields[field].vocabulary)

    def terms(self) -> Iterator[Term]:
        for field in self.indexed_field_names():
            yield from self.terms_from(field, b"")

    def terms_from(self, field: str, prefix: bytes) -> Iterator[Term]:
        cursor = self.cursor(field, None)
        cursor.find(prefix.decode())
        while (word := cursor.text()) is not None:
            yield field, word.encode()
            cursor.next()

    def items(self) -> Iterator[tuple[Term, TermInfo]]:
        return ((term, self.term_info(*term)) for term in self.terms())

    def items_from(self, field: str, prefix: bytes) -> Iterator[tuple[Term, TermInfo]]:
        return ((term, self.term_info(*term)) for term in self.terms_from(field, prefix))

    def frequency(self, field: str, word: bytes) -> int:
        return len(self._positions(field, word))

    def doc_frequency(self, field: str, word: bytes) -> int:
        return len(self.matcher(field, word, None).docs) if (field, word) in self else 0

    def term_info(self, field: str, word: bytes) -> TermInfo:
        postings = self.matcher(field, word, None)
        docs, counts = postings.docs, np.diff(postings.bounds)
        lengths = postings.field_index.lengths[docs]
        figures = (
            counts.sum(),
            len(docs),
            lengths.min(),
            lengths.max(),
            counts.max(),
            *docs[[0, -1]],
        )
        return TermInfo(*map(int, figures))

    def matcher(
        self, field: str, word: bytes, format_: Any, scorer: Any = None
    ) -> "PostingsMatcher":
        positions = self._positions(field, word)
        if not len(positions):
            raise TermNotFound(f"{field}:{word!r}")
        return PostingsMatcher(
            self.segment.fields[field], positions, (field, word), format_, scorer
        )

    def _positions(self, field: str, word: bytes) -> Ints:
        number = self.segment.words.find(word.decode())
        if not number or field not in self.segment.fields:
            return np.zeros(0, np.int32)
        return self.segment.fields[field].positions(number)


class TermCursor(base.FieldCursor):
    """Walks a field's vocabulary in order, for Whoosh's fuzzy terms and spelling."""

    def __init__(self, words: SortedStrings, vocabulary: Ints) -> None:
        self.words, self.vocabulary = words, vocabulary
        self.current = 0

    def first(self) -> None:
        self.current = 0

    def find(self, word: str) -> None:
        self.current = int(self.vocabulary.searchsorted(self.words.position(word)))

    def next(self) -> None:
        self.current += 1

    def text(self) -> str | None:
        if self.current >= len(self.vocabulary):
            return None
        return self.words[self.vocabulary[self.current]]


class PostingsMatcher(LeafMatcher):
    """Walks the documents that hold one word in one field."""

    def __init__(
        self, field_index: FieldIndex, positions: Ints, term: Term, format_: Any, scorer: Any
    ) -> None:
        self.field_index, self.positions = field_index, positions
        self._term, self.format, self.scorer = term, format_, scorer
        self.docs, firsts = np.unique(field_index.docs_at(positions), return_index=True)
        self.bounds = np.append(firsts, len(positions))
        self.current = 0

    def copy(self) -> "PostingsMatcher":
        clone = object.__new__(PostingsMatcher)
        clone.__dict__.update(self.__dict__)
        return clone

    def is_active(self) -> bool:
        return self.current < len(self.docs)

    def reset(self) -> None:
        self.current = 0

    def id(self) -> int:
        return int(self.docs[self.current])

    def all_ids(self) -> Iterator[int]:
        return map(int, self.docs[self.current :])

    def next(self) -> None:
        self.current += 1

    def skip_to(self, id: int) -> None:
        if not self.is_active():
            raise ReadTooFar
        self.current = max(self.current, int(self.docs.searchsorted(np.int32(id))))

    def supports_block_quality(self) -> bool:
        return False

    def weight(self) -> float:
        return float(self.bounds[self.current + 1] - self.bounds[self.current])

    def value(self) -> Any:
        return self.format.encode(self.value_as("positions"))

    def value_as(self, kind: str) -> Any:
        if kind != "positions":
            return self.weight()
        positions = self.positions[self.bounds[self.current] : self.bounds[self.current + 1]]
        return (positions - self.field_index.starts[self.id()]).tolist()
