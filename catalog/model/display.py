"""Formats year ranges and subject headings for display."""

import re


def format_year_range(value: str) -> str:
    return value.replace("-", "–")


def subject_heading(value: str) -> str:
    return re.sub(r"\s*--\s*", " — ", value)
