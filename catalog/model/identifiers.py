"""Extracts ISBNs, ISSNs, DOIs and other identifiers from a cell, normalised to `scheme:value`."""

import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from urllib.parse import unquote

from catalog.model.cleaning import deduplicated, id_or_shelf, keywords, line, prose, values
from catalog.model.file_paths import has_path, without_credentials

_ISBN = re.compile(r"(?<![\d-])(?:97[89](?:[- ]?\d){10}|\d(?:-?\d){8}-?[\dX])(?![\d-])", re.I)
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dX])(?![\d-])", re.I)
_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d[\d-]*")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s|]*[^\s|.,;]")
_WHOLE_DOI = re.compile(r"(?:doi[: ] ?|info:doi/|(?:https?://)?(?:\w+\.)?doi\.org/)?10\.\d", re.I)
_STANDARD_NUMBER = re.compile(
    r"(?:(?:urn:)?[ep]?-?(is[bs]n)(?:[- ]?1[03](?=[: ]))?[: ]*)?(\d[\d -]*[\dX])(?: ?\(.*\))?", re.I
)


def isbns(cell: object) -> tuple[str, ...]:
    text = prose(cell).removesuffix(".0")
    if len(text) == 9 and text.isdecimal():
        text = f"0{text}"  # A spreadsheet took it for a number.
    return deduplicated(
        f"isbn:{re.sub('[- ]', '', found).upper()}" for found in _ISBN.findall(text)
    )


def issns(cell: object) -> tuple[str, ...]:
    return deduplicated(
        f"issn:{front}-{back.upper()}" for front, back in _ISSN.findall(prose(cell))
    )


def isbns_and_issns(cell: object) -> tuple[str, ...]:
    return isbns(cell) + issns(cell)


def dois(cell: object) -> tuple[str, ...]:
    text = prose(cell)
    return deduplicated(
        f"doi:{doi}" for doi in _DOI.findall(unquote(text) if "://" in text else text)
    )


def number(scheme: str, cell: object) -> tuple[str, ...]:
    """The first identifier in the cell, for a scheme of digits after at most three letters."""
    return (f"{scheme}:{found[0]}",) if (found := _NUMBER.search(id_or_shelf(cell))) else ()


def recognised(cell: object) -> tuple[str, ...]:
    """The DOIs and ISBNs among identifiers of all sorts, as Dublin Core gives them."""
    items = map(line, cell if isinstance(cell, list) else [cell])
    labelled = [item for item in items if re.match(r"(?i)(urn:)?is[bs]n|97[89][\d-]+$", item)]
    return dois(cell) + isbns_and_issns(labelled)


def with_schemes(cell: object) -> tuple[str, ...]:
    """Identifiers from `scheme:value` texts, bare standard numbers, or an object by scheme."""
    if isinstance(cell, Mapping):
        cell = [f"{line(key)}:{value}" for key, given in cell.items() for value in keywords(given)]
    found: list[str] = []
    for item in _values_without_paths(cell):
        scheme, _, value = item.partition(":")
        if standard := _standard_number(item):
            found += standard
        elif clean := {"isbn": isbns, "issn": issns, "doi": dois}.get(scheme.lower()):
            found += clean(value)
        elif value:
            found.append(f"{scheme.lower()}:{value.strip()}")
        else:
            found += recognised(item) or [f"id:{item}"]
    return deduplicated(found)


def _values_without_paths(cell: object) -> list[str]:
    """The values that are not file paths. Commas separate values, but a path may hold one too."""
    items: Sequence[str] = keywords(cell)
    if paths := [index for index, item in enumerate(items) if has_path(item)]:
        is_split_at_commas = len(items) > len(values(cell))
        items = items[: paths[0]] if is_split_at_commas else [*filterfalse(has_path, items)]
    return list(map(without_credentials, items))


def _standard_number(item: str) -> tuple[str, ...]:
    """Parse a DOI, ISBN or ISSN. An ISBN-10 or ISSN needs a prefix or a valid check digit."""
    if _WHOLE_DOI.match(item):
        return dois(item)
    if not (found := _STANDARD_NUMBER.fullmatch(item)):
        return ()
    scheme, digits = (found[1] or "").lower(), re.sub("[- ]", "", found[2])
    if scheme == "issn" or (not scheme and len(digits) == 8 and found[2][4] == "-"):
        return issns(digits) if scheme or _has_valid_check_digit(digits) else ()
    is_isbn = scheme or len(digits) == 13 or (len(digits) == 10 and _has_valid_check_digit(digits))
    return isbns(digits) if is_isbn else ()


def _has_valid_check_digit(digits: str) -> bool:
    """Whether the check digit of an ISBN-10 or ISSN is valid."""
    numbers = (10 if digit in "xX" else int(digit) for digit in reversed(digits))
    return sum(weight * number for weight, number in enumerate(numbers, 1)) % 11 == 0
