"""Defines "most", "few" and "many" rows, for linkage, source detection and the check of a sync."""

MIN_EVIDENCE = 10
"""Fewer records than this can agree by coincidence."""


def is_most(count: int, total: int) -> bool:
    return count > 0 and 2 * count >= total


def is_few(count: int, total: int) -> bool:
    """One, or up to a tenth."""
    return count <= max(1, total / 10)


def is_many(count: int, total: int) -> bool:
    """At least `MIN_EVIDENCE`, and more than a tenth."""
    return count >= MIN_EVIDENCE and not is_few(count, total)
