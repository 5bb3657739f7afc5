"""Reads files of test queries and relevance judgements, in TREC and similar formats."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import chardet

from catalog.errors import CatalogError
from catalog.support.filesystem import cause

Judgements = dict[str, dict[str, int]]
"""For each query id, the grade of each judged source id. Only a grade above 0 is relevant."""

_TOPIC = re.compile(
    r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", re.DOTALL | re.IGNORECASE
)
_ID_AND_TEXT = re.compile(r'"?([^\s,;"]+)"?([\t,;]| +)(.*)')
_COMMENT = ("#", "//")


def read_queries(path: Path) -> dict[str, str]:
    """TREC topics (their titles), JSON Lines with `id` and `text`, or lines of an id and text."""
    text = _read(path)
    if topics := _TOPIC.findall(text):
        return {_query_id(id): title.strip() for id, title in topics}
    queries = {}
    for number, line in _lines(text):
        id, query = _from_json(line) if line.startswith("{") else _from_row(line)
        if not (id and query):
            raise CatalogError(f"{path}, line {number}: a query needs an id and a text.")
        if _query_id(id) in queries:
            raise CatalogError(f"{path}, line {number}: an earlier query has the id {id[:30]}.")
        queries[_query_id(id)] = query
    return queries


def read_judgements(path: Path) -> Judgements:
    """Read a TREC qrels file, whose lines are `query 0 document grade`."""
    judgements: Judgements = defaultdict(dict)
    for number, line in _lines(_read(path)):
        try:
            query, _, document, grade = line.split()
            judgements[_query_id(query)][document] = int(grade)
        except ValueError as error:
            raise CatalogError(
                f"{path}, line {number}: expected a query id, 0, a document id and a grade."
            ) from error
    return dict(judgements)


def _from_json(line: str) -> tuple[str, str]:
    """The id and the text, either of which is empty if the line lacks it."""
    try:
        item = json.loads(line)
        return str(item["_id"] if "_id" in item else item["id"]), item["text"].strip()
    except (AttributeError, KeyError, ValueError):
        return "", ""


def _from_row(line: str) -> tuple[str, str]:
    """The id and the text, without the CSV quotes that would make the query a phrase."""
    if not (row := _ID_AND_TEXT.fullmatch(line)):
        return "", ""
    id, separator, rest = row.groups()
    cells = [rest] if " " in separator else next(csv.reader([rest], delimiter=separator))
    return id, " ".join(cells).strip()


def _query_id(id: str) -> str:
    """Drop leading zeros, since TREC's topic 051 is query 51 in its judgements."""
    return (id.lstrip("0") or "0") if id.isdecimal() else id


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number from 1, without blank lines and comments."""
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if line and not line.startswith(_COMMENT):
            yield number, line


def _read(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CatalogError(f"Cannot read {path}: {cause(error)}.") from error
    return data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
