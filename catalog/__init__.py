"""A library catalog that sorts its own records into a topic tree."""

from typing import TYPE_CHECKING, Any

from catalog.errors import CatalogError

if TYPE_CHECKING:
    from catalog.library import Catalog

__all__ = ["Catalog", "CatalogError"]


def __getattr__(name: str) -> Any:
    """`Catalog` is imported on first use, so that `catalog --help` need not load NumPy."""
    if name != "Catalog":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from catalog.library import Catalog

    return Catalog
