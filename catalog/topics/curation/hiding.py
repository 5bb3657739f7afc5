"""Nothing public goes into a hidden topic unless staff confirm it."""

from collections.abc import Sequence

from catalog.errors import CatalogError
from catalog.topics.curation.lookup import called, own_leaf, some
from catalog.topics.tree import Tree


class HidingError(CatalogError):
    """An edit would put what is public into a hidden topic, and is not confirmed."""

    def __init__(self, warning: str) -> None:
        super().__init__(f"{warning} To go ahead, add --force, or force=True in Python.")
        self.warning = warning


def hidden_above(tree: Tree, position: int) -> int | None:
    """The first hidden topic on the way down to this one, which may be the topic itself."""
    return next((at for at in tree.hierarchy.path(position) if tree.is_hidden[at]), None)


def ask_first(tree: Tree, into: int, public: Sequence[str]) -> None:
    """`public` names the public topics or records that are to go into the topic."""
    if public and (hidden := hidden_above(tree, own_leaf(tree, into))):
        raise HidingError(
            f"{called(tree, hidden)} is hidden, so {some(public)} would leave the public topics."
        )
