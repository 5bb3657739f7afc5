"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Takes the name of the current stage and the share of it that is done, if that is known."""


def silent(stage: str, done: float | None) -> None:
    """Report to nobody."""
