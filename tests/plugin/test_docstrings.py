"""Tests that the public plugin API and the evaluation results document every parameter."""

import inspect
import re
from dataclasses import is_dataclass

import pytest

from catalog import plugin
from catalog.evaluation import results


def public_callables():
    """The project's own public functions and classes, and the methods of those classes."""
    exported = [getattr(plugin, name) for name in plugin.__all__]
    for item in [*exported, *filter(is_dataclass, vars(results).values())]:
        if inspect.isfunction(item) or is_dataclass(item):
            yield item
        if inspect.isclass(item) and item.__module__.startswith("catalog."):
            for name, method in inspect.getmembers(item, inspect.isfunction):
                if name == method.__name__ and not name.startswith("_"):
                    yield method


@pytest.mark.parametrize("item", list(public_callables()), ids=lambda item: item.__qualname__)
def test_the_docstring_describes_each_parameter(item):
    parameters = [name for name in inspect.signature(item).parameters if name != "self"]
    assert re.findall(r"^    (\w+): ", inspect.getdoc(item).split("Raises:")[0], re.M) == parameters
