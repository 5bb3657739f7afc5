"""Saves a Matplotlib figure as a reproducible SVG, in the style of docs/images."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure


def save(figure: Figure, path: Path) -> None:
    """The file has no date or random ids, so the same figures give the same file."""
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "catalog"}):
        figure.savefig(path, metadata={"Date": None})
