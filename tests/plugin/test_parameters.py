"""Tests how dataclass fields become algorithm parameters, and how their values are parsed."""

import json
import math
from dataclasses import dataclass
from typing import Literal

import pytest

from catalog.errors import PluginError
from catalog.plugin.parameters import configure, parameter, parameters_of


@dataclass(frozen=True)
class Declared:
    rounds: int = parameter(10, "Passes.", low=1, high=1_000_000)
    share: float = parameter(0.5, "A share.", high=1)
    limit: float = math.inf
    blend: bool = False
    start: Literal["random", "spread"] = "spread"
    model: str | None = None
    weights: tuple[float, ...] = ()


def test_fields_become_parameters_that_describe_themselves():
    assert {name: found.range for name, found in parameters_of(Declared).items()} == {
        "rounds": "a whole number from 1 to 1000000",
        "share": "a number up to 1",
        "limit": "a number",
        "blend": "true or false",
        "start": "one of random, spread",
        "model": "text",
    }


def test_an_infinite_default_still_makes_valid_json():
    described = parameters_of(Declared)["limit"].as_json()
    assert json.loads(json.dumps(described, allow_nan=False))["default"] == "inf"


def test_settings_may_be_text_or_values():
    expected = Declared(rounds=1, share=1.0, blend=True, start="random", model="tiny")
    typed = {"rounds": " 1", "share": "1", "blend": "Yes", "start": "random", "model": "tiny"}
    assert configure(Declared, typed) == expected
    assert configure(Declared, {key: getattr(expected, key) for key in typed}) == expected


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("rounds", 0),
        ("rounds", 1_000_001),
        ("rounds", 2.5),
        ("rounds", True),
        ("share", "nan"),
        ("share", ""),
        ("blend", "perhaps"),
        ("start", "Spread"),
    ],
)
def test_a_value_out_of_range_is_refused_by_name(key, value):
    with pytest.raises(PluginError, match=f"^{key} must be"):
        configure(Declared, {key: value})
