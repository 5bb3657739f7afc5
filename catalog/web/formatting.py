"""Template filters."""

import re
from collections.abc import Callable
from typing import Any

from catalog.languages import language_name
from catalog.record import opening


def _is_web_address(text: str) -> bool:
    """Only these become links, so that a record cannot carry a script or a server's path."""
    return bool(re.match(r"https?://\S+$", text, re.IGNORECASE))


FILTERS: dict[str, Callable[..., Any]] = {
    "number": "{:,}".format,
    "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    "opening": opening,
    "paragraphs": lambda text: re.split(r"\n\s*\n", text),
    "language": language_name,
    "heading": lambda heading: re.sub(r"\s*--\s*", " — ", heading),
    "is_web_address": _is_web_address,
}
