"""Refuses an unconfirmed edit that would put public topics or records into a hidden topic."""

from collections.abc import Sequence

from catalog.errors import CatalogError
from catalog.topics.curation.lookup import describe_topic, general_leaf, short_list
from catalog.topics.tree import Tree


class HidingError(CatalogError):
    """An edit would put what is public into a hidden topic, and is not confirmed."""

    def __init__(self, warning: str) -> None:
        super().__init__(f"{warning} To go ahead, add --force, or force=True in Python.")
        self.warning = warning


def hidden_ancestor(tree: Tree, position: int) -> int | None:
    """The first hidden topic on the path down to this one, which may be the topic itself."""
    return next((step for step in tree.hierarchy.path(position) if tree.is_hidden[step]), None)


def check_destination_visible(tree: Tree, destination: int, public_names: Sequence[str]) -> None:
    """Raise `HidingError` if public topics or records would go into a hidden destination."""
    if public_names and (hidden := hidden_ancestor(tree, general_leaf(tree, destination))):
        topic, leaving = describe_topic(tree, hidden), short_list(public_names)
        raise HidingError(f"{topic} is hidden, so {leaving} would leave the public topics.")
