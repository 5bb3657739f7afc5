"""Finds, loads and configures algorithms by entry point, and reports their errors by name."""

import inspect
import logging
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

_MAX_CAUSE_LENGTH = 400

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plugin:
    """The description of an installed algorithm. One that cannot be loaded has an `error`."""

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
    """The names of the algorithm's parameters, and then those of `Preparation`."""
    _, parameters = _load(name)
    return list(parameters | parameters_of(Preparation))


def make_algorithm(name: str, settings: Mapping[str, object]) -> tuple[Algorithm, Preparation]:
    """Each setting goes to the algorithm if it has that parameter, else to the preparation."""
    cls, parameters = _load(name)
    known = parameters | parameters_of(Preparation)
    for key in settings:
        if key not in known:
            raise PluginError(f"{name} has no setting {key!r}. It takes {', '.join(known)}.")
    preparation = configure(Preparation, {k: v for k, v in settings.items() if k not in parameters})
    with plugin_errors(name, "cannot be set up"):
        return configure(cls, settings), preparation


@contextmanager
def plugin_errors(name: str, failure: str = "failed") -> Iterator[None]:
    """Turn any exception from a plugin's code into a one-line `PluginError` that names it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        is_for_users = isinstance(error, CatalogError | InvalidClustersError)
        message = str(error) if is_for_users else f"{type(error).__name__}: {error}"
        cause = shorten(message, _MAX_CAUSE_LENGTH, placeholder="…")
        raise PluginError(f"The algorithm {name} {failure}: {cause}") from error


def _load(name: str) -> tuple[type[Algorithm], dict[str, Parameter]]:
    points = list(entry_points(group=GROUP, name=name))
    if not points:
        names = ", ".join(algorithm_names())
        raise PluginError(f"No algorithm is called {name!r}. Installed: {names}.")
    if len(points) > 1:
        packages = " and ".join(sorted(map(_package_name, points)))
        raise PluginError(f"{packages} both have an algorithm called {name}; uninstall one.")
    try:
        with plugin_errors(name, "cannot be loaded"):
            cls = points[0].load()
            if not (isinstance(cls, type) and callable(getattr(cls, "split", None))):
                raise PluginError(f"{points[0].value} is not a class with a split method.")
            return cls, parameters_of(cls)
    except PluginError:
        # Users get one line, and `plugins` carries on, so only the log has the traceback.
        _log.info("Cannot load the algorithm %s from %s", name, points[0].value, exc_info=True)
        raise


def _describe(point: EntryPoint) -> Plugin:
    version = point.dist.version if point.dist else ""
    try:
        cls, parameters = _load(point.name)
    except PluginError as error:
        return Plugin(point.name, _package_name(point), version, error=str(error))
    summary = " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())
    return Plugin(point.name, _package_name(point), version, summary, tuple(parameters.values()))


def _package_name(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
