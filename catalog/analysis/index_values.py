"""Converts years, identifiers and URLs to the text that is indexed for them."""

from collections.abc import Sequence

from catalog.analysis.standard_numbers import identifier_word


def year_word(year: int) -> str:
    """The year padded to four digits, so that alphabetical order is chronological."""
    return f"{max(year, 0):04}"


def of_year(year: int) -> Sequence[str]:
    return (year_word(year),)


def of_identifiers(identifiers: Sequence[str]) -> Sequence[str]:
    """Each value without its scheme, and an ISBN, ISSN or DOI as a single word too."""
    bare = [identifier.split(":", 1)[-1] for identifier in identifiers]
    return (*bare, *filter(None, map(identifier_word, bare)))


def of_url(url: str) -> Sequence[str]:
    """The DOI of a doi.org link. No other link is searched."""
    return (word,) if "doi.org/" in url and (word := identifier_word(url)) else ()
