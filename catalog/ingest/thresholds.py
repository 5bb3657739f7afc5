"""How many rows are enough to say which source a file is, and what its differences mean."""

HANDFUL = 10
"""Fewer records than this can agree by chance."""


def is_most(count: int, total: int) -> bool:
    return count > 0 and 2 * count >= total


def is_few(count: int, total: int) -> bool:
    """One, or up to a tenth."""
    return count <= max(1, total / 10)


def is_many(count: int, total: int) -> bool:
    """At least a handful, and more than a tenth."""
    return count >= HANDFUL and not is_few(count, total)
