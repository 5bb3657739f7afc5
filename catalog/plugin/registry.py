"""Finds algorithms through the entry-point group, and keeps their faults from spreading."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from catalog.errors import PluginError
from catalog.plugin.cluster import Algorithm
from catalog.plugin.parameters import Parameter, configure, parameters_of
from catalog.plugin.preparation import Preparation

GROUP = "catalog.algorithms"
DEFAULT_ALGORITHM = "bisecting"


@dataclass(frozen=True)
class Plugin:
    """An installed algorithm. One that cannot be used has an `error`."""

    name: str
    package: str
    summary: str = ""
    parameters: tuple[Parameter, ...] = ()
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"parameters": [p.as_json() for p in self.parameters]}


def plugins() -> list[Plugin]:
    return [_describe(point) for point in sorted(entry_points(group=GROUP), key=lambda p: p.name)]


def make_algorithm(name: str, settings: Mapping[str, object]) -> tuple[Algorithm, Preparation]:
    """Each setting goes to the algorithm if it has that parameter, else to the preparation."""
    declared = _load(name)
    with blamed(name):
        own = parameters_of(declared)
    known = [*own, *parameters_of(Preparation)]
    for key in settings:
        if key not in known:
            raise PluginError(f"{name} has no setting {key!r}. It takes {', '.join(known)}.")
    preparation = configure(Preparation, {k: v for k, v in settings.items() if k not in own})
    with blamed(name):
        return configure(declared, settings), preparation


@contextmanager
def blamed(name: str, doing: str = "failed") -> Iterator[None]:
    """Whatever a plugin's code raises becomes one line that names the plugin."""
    try:
        yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise PluginError(f"The algorithm {name} {doing}: {cause}") from error


def _load(name: str) -> type[Algorithm]:
    points = list(entry_points(group=GROUP, name=name))
    if not points:
        names = ", ".join(sorted(entry_points(group=GROUP).names))
        raise PluginError(f"No algorithm is called {name!r}. Installed: {names}.")
    if len(points) > 1:
        packages = " and ".join(sorted(map(_package, points)))
        raise PluginError(f"{packages} both have an algorithm called {name}; uninstall one.")
    with blamed(name, "cannot be loaded"):
        declared = points[0].load()
    if not (isinstance(declared, type) and callable(getattr(declared, "split", None))):
        raise PluginError(f"The algorithm {name} is not a class with a split method.")
    return declared


def _describe(point: EntryPoint) -> Plugin:
    try:
        declared = _load(point.name)
        with blamed(point.name, "cannot be loaded"):
            parameters = tuple(parameters_of(declared).values())
    except PluginError as error:
        return Plugin(point.name, _package(point), error=str(error))
    summary = " ".join((inspect.getdoc(declared) or "").split("\n\n")[0].split())
    return Plugin(point.name, _package(point), summary, parameters)


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
