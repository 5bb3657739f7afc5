"""Queries and relevance judgements, in the forms that test collections come in."""

import json
import re
from collections import defaultdict
from pathlib import Path

import chardet

from catalog.errors import CatalogError

Judgements = dict[str, dict[str, int]]
"""For each query id, the grade of each judged source id. Only a grade above 0 is relevant."""

_TOPIC = re.compile(
    r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", re.DOTALL | re.IGNORECASE
)


def read_queries(path: Path) -> dict[str, str]:
    """TREC topics (their titles), JSON Lines with `id` and `text`, or lines of an id and text."""
    text = _read(path)
    if topics := _TOPIC.findall(text):
        return {id: title.strip() for id, title in topics}
    queries = {}
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.lstrip().startswith("{"):
                item = json.loads(line)
                queries[str(item["_id"] if "_id" in item else item["id"])] = str(item["text"])
            elif line.strip():
                id, query = line.split(maxsplit=1)
                queries[id] = query
        except (KeyError, ValueError) as error:
            raise CatalogError(f"{path}, line {number}: a query needs an id and a text.") from error
    return queries


def read_judgements(path: Path) -> Judgements:
    """Lines of `query 0 document grade`."""
    judgements: Judgements = defaultdict(dict)
    for number, line in enumerate(_read(path).splitlines(), 1):
        if line.strip():
            try:
                query, _, document, grade = line.split()
                judgements[query][document] = int(grade)
            except ValueError as error:
                raise CatalogError(
                    f"{path}, line {number}: expected a query id, 0, a document id and a grade."
                ) from error
    return dict(judgements)


def _read(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CatalogError(f"Cannot read {path}: {error.strerror}.") from error
    return data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
