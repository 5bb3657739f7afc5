"""Finds algorithms through the entry-point group, and keeps their faults from spreading."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from textwrap import shorten
from typing import Any

from catalog.errors import CatalogError, PluginError
from catalog.plugin.cluster import Algorithm
from catalog.plugin.parameters import Parameter, configure, parameters_of
from catalog.plugin.preparation import Preparation
from catalog.plugin.validation import InvalidClustersError

GROUP = "catalog.algorithms"
DEFAULT_ALGORITHM = "hybrid"

_LONGEST_CAUSE = 400


@dataclass(frozen=True)
class Plugin:
    """An installed algorithm. One that cannot be used has an `error`."""

    name: str
    package: str
    version: str
    summary: str = ""
    parameters: tuple[Parameter, ...] = ()
    error: str | None = None

    @property
    def default(self) -> bool:
        return self.name == DEFAULT_ALGORITHM

    def as_json(self) -> dict[str, Any]:
        parameters = [parameter.as_json() for parameter in self.parameters]
        return vars(self) | {"default": self.default, "parameters": parameters}


def plugins() -> list[Plugin]:
    return [_describe(point) for point in sorted(entry_points(group=GROUP), key=lambda p: p.name)]


def algorithm_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def setting_names(name: str) -> list[str]:
    """The algorithm's own parameters, and then those of the preparation."""
    _, own = _load(name)
    return list(own | parameters_of(Preparation))


def make_algorithm(name: str, settings: Mapping[str, object]) -> tuple[Algorithm, Preparation]:
    """Each setting goes to the algorithm if it has that parameter, else to the preparation."""
    declared, own = _load(name)
    known = own | parameters_of(Preparation)
    for key in settings:
        if key not in known:
            raise PluginError(f"{name} has no setting {key!r}. It takes {', '.join(known)}.")
    preparation = configure(Preparation, {k: v for k, v in settings.items() if k not in own})
    with blamed(name, "cannot be set up"):
        return configure(declared, settings), preparation


@contextmanager
def blamed(name: str, doing: str = "failed") -> Iterator[None]:
    """Whatever a plugin's code raises becomes one line that names the plugin."""
    try:
        yield
    except (Exception, SystemExit) as error:
        is_for_users = isinstance(error, CatalogError | InvalidClustersError)
        said = str(error) if is_for_users else f"{type(error).__name__}: {error}"
        cause = shorten(said, _LONGEST_CAUSE, placeholder="…")
        raise PluginError(f"The algorithm {name} {doing}: {cause}") from error


def _load(name: str) -> tuple[type[Algorithm], dict[str, Parameter]]:
    points = list(entry_points(group=GROUP, name=name))
    if not points:
        names = ", ".join(algorithm_names())
        raise PluginError(f"No algorithm is called {name!r}. Installed: {names}.")
    if len(points) > 1:
        packages = " and ".join(sorted(map(_package, points)))
        raise PluginError(f"{packages} both have an algorithm called {name}; uninstall one.")
    with blamed(name, "cannot be loaded"):
        declared = points[0].load()
        if not (isinstance(declared, type) and callable(getattr(declared, "split", None))):
            raise PluginError(f"{points[0].value} is not a class with a split method.")
        return declared, parameters_of(declared)


def _describe(point: EntryPoint) -> Plugin:
    version = point.dist.version if point.dist else ""
    try:
        declared, parameters = _load(point.name)
    except PluginError as error:
        return Plugin(point.name, _package(point), version, error=str(error))
    summary = " ".join((inspect.getdoc(declared) or "").split("\n\n")[0].split())
    return Plugin(point.name, _package(point), version, summary, tuple(parameters.values()))


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
