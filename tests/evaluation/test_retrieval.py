"""Tests nDCG, and scoring searches against relevance judgements with `evaluate_search`."""

import json
import math

import pytest

from catalog import CatalogError
from catalog.evaluation.retrieval import ndcg
from support import run

QRELS = "".join(f"7 0 bees-{n} 1\n" for n in range(12)) + "7 0 violins-0 1\n8 0 bees-0 0\n"
QUERIES = {
    "trec": "<top>\n<num> Number: 7\n<title> bees\n<desc> Description:\nviolins\n</top>\n",
    "jsonl": '{"id": 7, "text": "bees"}\n\n{"id": 8, "text": "ice"}\n',
    "tsv": "7\tbees\r\n8\tice\r\n",
}


def test_ndcg_of_a_worked_case():
    ideal = 3 + 1 / math.log2(3)
    assert ndcg(["x", "b", "a"], {"a": 3, "b": 1, "x": -1}) == pytest.approx(
        (1 / math.log2(3) + 1.5) / ideal
    )


@pytest.fixture
def files(tmp_path):
    def write(queries, qrels=QRELS, encoding="utf-8"):
        (tmp_path / "queries").write_text(queries, encoding)
        (tmp_path / "qrels").write_text(qrels, encoding)
        return tmp_path / "queries", tmp_path / "qrels"

    return write


@pytest.mark.parametrize("form", QUERIES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_form_of_queries(small, files, form, encoding):
    part, whole = small.evaluate_search(*files(QUERIES[form], encoding=encoding), scans=[0.4, 1])
    assert (whole.queries, whole.scanned, part.scanned) == (1, 1, pytest.approx(1 / 3))
    assert (whole.ndcg_at_10, whole.precision_at_10) == (1, 1)
    assert whole.recall_at_100 == pytest.approx(12 / 13)


@pytest.mark.parametrize(
    ("queries", "qrels", "cause"),
    [
        ("bees\n", QRELS, "line 1: a query needs"),
        ("7 bees", "7 bees-0 1", "line 1: expected"),
        ("9 bees", QRELS, "No query id"),
        ("7 bees", "7 0 elsewhere 1", "No judged document"),
    ],
)
def test_files_that_do_not_fit_are_named(small, files, queries, qrels, cause):
    with pytest.raises(CatalogError, match=cause):
        small.evaluate_search(*files(queries, qrels))


def test_cranfield_by_the_command_line(library, data):
    folder = data / "retrieval/cranfield"
    library.add(folder / "docs.jsonl.gz")
    files = "--queries", folder / "queries.jsonl", "--qrels", folder / "qrels.txt"
    printed = run("evaluate", *files, "--scan", 0.1, "--json", instance=library.instance.folder)
    (tenth,) = json.loads(printed.stdout)
    assert tenth["scanned"] <= 0.1
    assert tenth["ndcg_at_10"] > 0.365  # BM25 over everything
