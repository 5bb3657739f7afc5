"""The type of the callback through which long operations report their progress."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Takes the name of the current stage and the share of it that is done, if that is known."""


def silent(stage: str, done: float | None) -> None:
    """A `Progress` callback that does nothing."""
