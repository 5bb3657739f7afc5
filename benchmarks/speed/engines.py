"""Adapters that index and search the same records with the catalog, Tantivy, Whoosh and FTS5.

Each answers with the top ten titles, a total and facets. All stem English, keep positions and
stop words, need every word, and weight fields alike. The peers are given each record's top topic
as one more facet. Ours also ranks topics.
"""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import tantivy
from whoosh import analysis, fields, index, qparser

from benchmarks.speed.collection import Row, read_rows
from catalog import Catalog

WEIGHTS = {"title": 3.0, "authors": 3.0, "subjects": 2.0, "abstract": 1.0, "publisher": 0.3}
FACETS = ("authors", "subjects", "languages", "type", "year", "topic")
_TOP_TOPICS = 24
_CORES = os.cpu_count() or 1

SearchResult = tuple[list[str], int, Any]
Searcher = Callable[[str], SearchResult]


class Engine(Protocol):
    def build(self, records: Path, folder: Path) -> None: ...

    def searchers(self, folder: Path) -> dict[str, Searcher]: ...


def _documents(records: Path) -> Iterator[tuple[dict[str, str], dict[str, list[str]]]]:
    """The text of each searched field, and the values of each facet."""

    def values(row: Row, name: str) -> list[str]:
        given = row[name] if isinstance(row[name], list) else [row[name]]
        return [str(value) for value in given if value]

    for row in read_rows(records):
        # Counting costs the same whichever topic a record is in.
        row["topic"] = f"t{int(row['id']) % _TOP_TOPICS}"
        yield {f: "; ".join(values(row, f)) for f in WEIGHTS}, {f: values(row, f) for f in FACETS}


class Ours:
    def build(self, records: Path, folder: Path) -> None:
        Catalog(folder).add(records, cluster=False)

    def searchers(self, folder: Path) -> dict[str, Searcher]:
        library = Catalog(folder)

        def search(query: str) -> SearchResult:
            results = library.search(query)
            return [hit.title for hit in results.hits], results.total, results.facets

        return {"Cluster Catalog": search}


@dataclass(frozen=True)
class Tantivy:
    """One thread makes one segment, which is the fastest to search. More are faster to build."""

    threads: int

    def build(self, records: Path, folder: Path) -> None:
        schema = tantivy.SchemaBuilder()
        for name in WEIGHTS:
            schema.add_text_field(name, stored=name == "title", tokenizer_name="en_stem")
        for name in FACETS:
            schema.add_text_field(
                f"by_{name}", fast=True, tokenizer_name="raw", index_option="basic"
            )
        writer = tantivy.Index(schema.build(), str(folder)).writer(3_000_000_000, self.threads)
        for texts, facets in _documents(records):
            writer.add_document(
                tantivy.Document(**texts, **{f"by_{f}": v for f, v in facets.items()})
            )
        writer.commit()
        writer.wait_merging_threads()

    def searchers(self, folder: Path) -> dict[str, Searcher]:
        if self.threads > 1:
            return {}
        opened = tantivy.Index.open(str(folder))
        searcher = opened.searcher()
        counts = {name: {"terms": {"field": f"by_{name}", "size": 10}} for name in FACETS}

        def search(query: str, facets: bool = True) -> SearchResult:
            parsed = opened.parse_query(query, list(WEIGHTS), WEIGHTS, conjunction_by_default=True)
            found = searcher.search(parsed, 10, count=True)
            titles = [searcher.doc(address)["title"][0] for _, address in found.hits]
            return titles, found.count, searcher.aggregate(parsed, counts) if facets else None

        return {"Tantivy": search, "Tantivy, without facets": lambda query: search(query, False)}


class StockWhoosh:
    def build(self, records: Path, folder: Path) -> None:
        analyzer = analysis.StemmingAnalyzer(stoplist=None, minsize=1, cachesize=-1)
        schema = fields.Schema(
            **{
                f: fields.TEXT(analyzer, stored=f == "title", field_boost=w)
                for f, w in WEIGHTS.items()
            },
            facets=fields.STORED,
        )
        # A process for each core, and no merging of their segments, is its fastest way to build.
        options = {"limitmb": 1024, "procs": _CORES, "multisegment": True}
        with index.create_in(str(folder), schema).writer(**options) as writer:
            for texts, facets in _documents(records):
                writer.add_document(**texts, facets=facets)

    def searchers(self, folder: Path) -> dict[str, Searcher]:
        searcher = index.open_dir(str(folder)).searcher()
        parser = qparser.MultifieldParser(list(WEIGHTS), searcher.schema)
        # Whoosh's own grouping is far slower than counting from lists in memory.
        by_doc = [stored["facets"] for stored in searcher.all_stored_fields()]

        def search(query: str) -> SearchResult:
            found = searcher.search(parser.parse(query), limit=10)
            docs = found.docs()
            counts = {
                f: Counter(v for doc in docs for v in by_doc[doc][f]).most_common(10)
                for f in FACETS
            }
            return [hit["title"] for hit in found], len(docs), counts

        return {"Whoosh 2.7.4, stock": search}


class Fts5:
    def build(self, records: Path, folder: Path) -> None:
        with closing(sqlite3.connect(folder / "fts.sqlite")) as db, db:
            db.execute(
                f"CREATE VIRTUAL TABLE texts USING fts5({', '.join(WEIGHTS)}, tokenize=porter)"
            )
            db.execute(
                "CREATE TABLE facets (doc, name, value, PRIMARY KEY (doc, name, value))"
                " WITHOUT ROWID"
            )
            for texts, facets in _documents(records):
                doc = db.execute(
                    "INSERT INTO texts VALUES (?, ?, ?, ?, ?)", [*texts.values()]
                ).lastrowid
                rows = ((doc, name, value) for name, values in facets.items() for value in values)
                db.executemany("INSERT OR IGNORE INTO facets VALUES (?, ?, ?)", rows)
            db.execute("INSERT INTO texts (texts) VALUES ('optimize')")

    def searchers(self, folder: Path) -> dict[str, Searcher]:
        db = sqlite3.connect(folder / "fts.sqlite")
        db.execute("PRAGMA mmap_size = 8000000000")
        rank = f"bm25(texts, {', '.join(map(str, WEIGHTS.values()))})"
        grouped = """
            SELECT name, value, count(*) FROM facets
            WHERE doc IN (SELECT rowid FROM texts(?)) GROUP BY name, value
        """

        def search(query: str) -> SearchResult:
            best = db.execute(
                f"SELECT title FROM texts(?) ORDER BY {rank} LIMIT 10", [query]
            ).fetchall()
            counts = db.execute(grouped, [query]).fetchall()
            return (
                [title for (title,) in best],
                sum(n for f, _, n in counts if f == "topic"),
                counts,
            )

        return {"SQLite FTS5": search}


ENGINES: dict[str, Engine] = {
    "ours": Ours(),
    "tantivy": Tantivy(threads=1),
    "tantivy-threads": Tantivy(threads=_CORES),
    "fts5": Fts5(),
    "whoosh": StockWhoosh(),
}
