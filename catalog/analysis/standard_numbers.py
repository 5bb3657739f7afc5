"""Normalises an ISBN, ISSN or DOI to one index word, however it is written."""

import re

from catalog.analysis.words import words

_DOI = re.compile(r"(?:\S*doi\.org/|doi:? ?)?(10\.\d{4,9}(?:/|%2f)\S+)", re.IGNORECASE)
_NUMBER = re.compile(
    r"(?:urn:)?(?:is[bs]n(?:-?1[03](?=[: ]))?:? ?)?([\d\s‐–-]{7,20}x?)", re.IGNORECASE
)


def identifier_word(text: str) -> str | None:
    """The one word for an ISBN, ISSN or DOI, or None if the text is not one."""
    text = text.strip()
    if doi := _DOI.fullmatch(text):
        return "doi" + "x".join(words(re.sub("%2[fF]", "/", doi[1])))
    number = _NUMBER.fullmatch(text)
    digits = re.sub(r"[^\dx]", "", number[1].lower()) if number else ""
    # Check digits are left out: the two lengths of an ISBN differ in theirs.
    match len(digits):
        case 8:
            return f"issn{digits}"
        case 10:
            return f"isbn978{digits[:-1]}"
        case 13:
            return f"isbn{digits[:-1]}"
    return None
