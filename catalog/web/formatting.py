"""Jinja filters that format numbers, highlights and citations, and the labels of the sort menu."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from markupsafe import Markup, escape

from catalog.exports import page_metadata
from catalog.exports.citation_parts import citation_name
from catalog.model.record import FACETS, FIELDS, opening
from catalog.search.snippets import TextSpan
from catalog.web import charts

_SORTABLE = {field.sort: name for name, field in FIELDS.items() if field.sort}
FACET_LABELS = {"topic": "Topic"} | {name: facet.label for name, facet in FACETS.items()}
SORT_LABELS = {"year": "Newest", "oldest": "Oldest"} | {sort.name: sort.label for sort in _SORTABLE}
SORT_FIELDS = {"year": "year", "oldest": "year"} | {s.name: name for s, name in _SORTABLE.items()}
"""The field that each sort order uses. An order is not offered while its field is private."""


def _marked(pieces: Iterable[TextSpan]) -> Markup:
    """The only markup that is made from a record's text, and every piece of it is escaped."""
    mark = Markup("<mark>%s</mark>")
    return Markup().join(mark % p.text if p.is_match else escape(p.text) for p in pieces)


def _facet_label(value: str, facet: str) -> str:
    """The topic facet is not in `FACETS`, and its values are labels already."""
    return FACETS[facet].display(value) if facet in FACETS else value


FILTERS: dict[str, Callable[..., Any]] = {
    "number": "{:,}".format,
    "percent": "{:.2f}%".format,
    "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    "opening": lambda text, width: text if len(text) <= width else opening(text, width),
    "paragraphs": lambda text: re.split(r"\n\s*\n", text),
    "marked": _marked,
    "has_match": lambda pieces: any(piece.is_match for piece in pieces),
    "facet_label": _facet_label,
    "cited": citation_name,
    "identifier_link": page_metadata.identifier_link,
    "source_link": page_metadata.source_link,
    "reference": page_metadata.reference,
    "highwire_tags": page_metadata.highwire_tags,
    "coins": page_metadata.coins,
    "schema_org": page_metadata.schema_org,
    "treemap": charts.treemap,
    "year_bars": charts.year_bars,
}
