"""Personal names in inverted order for sorting, and in direct order for comparing."""

from catalog.analysis.sort_keys import KEY_LENGTH, LAST
from catalog.analysis.words import words

_SUFFIXES = ("jr", "sr", "ii", "iii")


def name_key(name: str) -> str:
    """The sort key of a name, with the family name first."""
    parts = words(name[:KEY_LENGTH])
    # "Griffin DK" has its family name first too.
    if len(parts) > 1 and "," not in name and not name.rpartition(" ")[2].isupper():
        parts.insert(0, parts.pop(-2 if parts[-1] in _SUFFIXES else -1))
    return " ".join(parts) or LAST


def first_name_key(names: tuple[str, ...]) -> str:
    """The sort key of the first of several names."""
    return name_key(names[0]) if names else LAST


def direct_order(name: str) -> str:
    """Turn "Austen, Jane, 1775-1817" into "Jane Austen 1775-1817". Dates tell namesakes apart."""
    family, *rest = name.split(",")
    return " ".join([*rest[:1], family, *rest[1:]])
