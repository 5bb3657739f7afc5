"""The package's public names: `Catalog`, `CatalogError` and `Recipe`.

Cluster Catalog is a library catalog that sorts its own records into a topic tree.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from catalog.errors import CatalogError

if TYPE_CHECKING:
    from catalog.library import Catalog
    from catalog.topics.building.builder import Recipe

__all__ = ["Catalog", "CatalogError", "Recipe"]

_LAZY_MODULES = {"Catalog": "catalog.library", "Recipe": "catalog.topics.building.builder"}


def __getattr__(name: str) -> Any:
    """Imports `Catalog` and `Recipe` on first use, so that `catalog --help` need not load NumPy."""
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY_MODULES[name]), name)
