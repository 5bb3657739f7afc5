"""Tests that stock Whoosh can open and search the index folder that `catalog status` names."""

import json
import sys

import pytest
from whoosh import index, qparser

from support import records_on, run


@pytest.fixture
def searcher(small):
    """A Whoosh searcher over an index with two segments and a deletion."""
    small.add(records_on("lighthouses", 2))
    small.remove(small.search("bees").hits[0].id)
    assert small.status().segments == 2
    with index.open_dir(small.status().index).searcher() as searcher:
        yield searcher


def search(searcher, text):
    return searcher.search(qparser.QueryParser("title", searcher.schema).parse(text), limit=None)


def test_counts_and_stored_fields(searcher):
    assert searcher.doc_count() == 37
    assert len(search(searcher, "BEES")) == 11
    assert {hit["source_id"] for hit in search(searcher, "lighthouses")} == {
        "lighthouses-0",
        "lighthouses-1",
    }


def test_whoosh_query_syntax_works(searcher):
    assert len(search(searcher, '"of the violins"')) == 12
    assert len(search(searcher, "glac* AND year:[1990 TO 1992]")) == 3
    assert len(search(searcher, "violins OR glaciers")) == 24


def test_spelling_and_highlighting(searcher):
    assert searcher.suggest("title", "violens") == ["violins"]
    assert ">violins</b>" in search(searcher, "violins")[0].highlights("title")


def test_a_process_that_imports_only_whoosh_can_open_it(small):
    folder = json.loads(run("status", "--json", instance=small.instance.folder).stdout)["index"]
    script = f"import whoosh.index as i; print(i.open_dir({folder!r}).doc_count())"
    assert run("-c", script, command=[sys.executable]).stdout.strip() == "36"
