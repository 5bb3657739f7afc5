"""Builds the API's OpenAPI document from openapi.yaml and the record's declared fields."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from catalog.model.fields import Field
from catalog.model.record import FIELDS
from catalog.search.request import FILTERS, SORTS

_STRING_ARRAY = {"type": "array", "items": {"type": "string"}}
_EXAMPLES = {"language": ["en"], "type": ["Book"], "year": ["1900-1999"], "sort": "year"}


@cache
def description() -> dict[str, Any]:
    document = dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))
    filters = [_parameter(name, _STRING_ARRAY) for name in FILTERS]
    sort = _parameter("sort", {"enum": list(SORTS)})
    document["paths"]["/search"]["get"]["parameters"][-2:-2] = *filters, sort  # Before paging.
    document["paths"]["/regroup"]["get"]["parameters"] += filters
    properties = document["components"]["schemas"]["Record"]["properties"]
    properties |= {name: _schema(field) for name, field in FIELDS.items()}
    return document


def _parameter(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    example = {"example": _EXAMPLES[name]} if name in _EXAMPLES else {}
    return {"name": name, "in": "query", "schema": schema, **example}


def _schema(field: Field) -> dict[str, Any]:
    scalar = {"type": "string" if isinstance(field.default, str) else ["integer", "null"]}
    described = {"description": field.description} if field.description else {}
    return {**(_STRING_ARRAY if field.is_list else scalar), **described}
