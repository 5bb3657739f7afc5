"""Tests reading files of queries and relevance judgements in each format."""

import pytest

from catalog import CatalogError
from catalog.evaluation.trec import read_judgements, read_queries


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "file").write_text(text)
        return tmp_path / "file"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "<top><num> Number: 051 <title> Topic: bees, wild </top>",
        "# exported today\n51 bees, wild\n",
        '"51"\t"bees, wild"\t\n',
        '51,"bees, wild"\n',
        "51;bees, wild\n",
        '// exported today\n{"_id": 51, "text": "bees, wild"}\n',
    ],
)
def test_queries_as_they_are_saved(file, text):
    assert read_queries(file(text)) == {"51": "bees, wild"}


def test_judgements_number_queries_in_the_same_way(file):
    assert read_judgements(file("051 0 007 1\n51 0 8 0\n")) == {"51": {"007": 1, "8": 0}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"id": 1, "text": null}', "line 1: a query needs"),
        ('{"id": 1, "text": " "}', "line 1: a query needs"),
        ("1 bees\n1 ice", "line 2: an earlier query"),
    ],
)
def test_no_query_is_silently_lost_or_made_up(file, text, cause):
    with pytest.raises(CatalogError, match=cause):
        read_queries(file(text))
