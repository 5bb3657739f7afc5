"""Finds standard numbers in a cell, and spells each one way, as `scheme:value`."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from catalog.formats.cleaning import distinct, keywords, label, line, prose

_ISBN = re.compile(r"(?<![\d-])(?:97[89](?:[- ]?\d){10}|\d(?:-?\d){8}-?[\dX])(?![\d-])", re.I)
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dX])(?![\d-])", re.I)
_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d[\d-]*")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s|]*[^\s|.,;]")


def isbns(cell: object) -> tuple[str, ...]:
    text = prose(cell).removesuffix(".0")
    if len(text) == 9 and text.isdecimal():
        text = f"0{text}"  # A spreadsheet took it for a number.
    return distinct(f"isbn:{re.sub('[- ]', '', found).upper()}" for found in _ISBN.findall(text))


def issns(cell: object) -> tuple[str, ...]:
    return distinct(f"issn:{front}-{back.upper()}" for front, back in _ISSN.findall(prose(cell)))


def isbns_and_issns(cell: object) -> tuple[str, ...]:
    return isbns(cell) + issns(cell)


def dois(cell: object) -> tuple[str, ...]:
    text = prose(cell)
    return distinct(f"doi:{doi}" for doi in _DOI.findall(unquote(text) if "://" in text else text))


def number(scheme: str, cell: object) -> tuple[str, ...]:
    """For a scheme whose values are digits, after a few letters at most."""
    return (f"{scheme}:{found[0]}",) if (found := _NUMBER.search(label(cell))) else ()


def recognised(cell: object) -> tuple[str, ...]:
    """The DOIs and ISBNs among identifiers of all sorts, as Dublin Core gives them."""
    items = map(line, cell if isinstance(cell, list) else [cell])
    labelled = [item for item in items if re.match(r"(?i)(urn:)?is[bs]n|97[89][\d-]+$", item)]
    return dois(cell) + isbns_and_issns(labelled)


def with_schemes(cell: object) -> tuple[str, ...]:
    """Values that carry their own scheme, or an object of schemes and values."""
    if isinstance(cell, Mapping):
        cell = [f"{line(key)}:{value}" for key, given in cell.items() for value in keywords(given)]
    found: list[str] = []
    for item in filter(label, keywords(cell)):
        scheme, _, value = item.partition(":")
        if clean := {"isbn": isbns, "issn": issns, "doi": dois}.get(scheme.lower()):
            found += clean(value)
        elif label(value):
            found.append(f"{scheme.lower()}:{value.strip()}")
        elif not value:
            found += recognised(item) or [f"id:{item}"]
    return distinct(found)
