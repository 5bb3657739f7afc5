"""Tests finding, describing and configuring algorithms, and the errors when that fails."""

import logging
import sys

import pytest

from catalog.errors import PluginError
from catalog.plugin.registry import make_algorithm, plugin_errors, plugins

SOURCE = '''
from dataclasses import dataclass

@dataclass(frozen=True)
class Good:
    """Does one thing
    well.

    And this is detail.
    """
    rounds: int = 3
    min_records: int = 7

    def split(self, corpus, k, rng): ...

@dataclass(frozen=True)
class Demanding(Good):
    def __post_init__(self):
        raise ValueError("no model")

@dataclass(frozen=True)
class Mistyped(Good):
    rounds: "Missing" = 3

def function(corpus, k, rng): ...
'''


@pytest.fixture(autouse=True)
def package(tmp_path, monkeypatch):
    info = tmp_path / "visitor-2.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: visitor\nVersion: 2.0\n")
    names = "Good", "Demanding", "Mistyped", "function", "Absent"
    points = [f"{name.lower()} = visitor:{name}" for name in names]
    (info / "entry_points.txt").write_text("\n".join(["[catalog.algorithms]", *points]))
    (tmp_path / "visitor.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("visitor", None)


def test_a_plugin_is_described_from_its_class():
    [good] = [plugin for plugin in plugins() if plugin.name == "good"]
    assert (good.package, good.version, good.summary) == ("visitor", "2.0", "Does one thing well.")
    assert [parameter.name for parameter in good.parameters] == ["rounds", "min_records"]


def test_a_setting_goes_to_the_algorithm_first_and_else_to_the_preparation():
    algorithm, preparation = make_algorithm("good", {"min_records": "9", "stemming": "off"})
    assert (algorithm.min_records, preparation.stemming) == (9, False)
    assert preparation.min_records != 9


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("absent", {}, "algorithm absent cannot be loaded: AttributeError"),
        ("function", {}, "algorithm function cannot be loaded: .* not a class with a split method"),
        ("mistyped", {}, "algorithm mistyped cannot be loaded: NameError"),
        ("demanding", {}, "algorithm demanding cannot be set up: ValueError: no model"),
        ("good", {"rounds": "many"}, "algorithm good cannot be set up: rounds must be"),
        ("good", {"speed": 1}, "good has no setting 'speed'. It takes rounds, min_records, "),
        ("magic", {}, "No algorithm is called 'magic'. Installed: .*good"),
    ],
)
def test_an_unusable_algorithm_or_setting_is_named_in_the_error(name, settings, message):
    with pytest.raises(PluginError, match=message):
        make_algorithm(name, settings)


def test_a_plugin_that_cannot_be_loaded_is_logged_with_its_traceback(caplog):
    with caplog.at_level(logging.INFO, "catalog.plugin.registry"):
        plugins()
    assert [(record.levelname, record.getMessage()) for record in caplog.records] == [
        ("INFO", f"Cannot load the algorithm {name.lower()} from visitor:{name}")
        for name in ("Absent", "function", "Mistyped")
    ]
    assert "Traceback" in caplog.text
    assert "\nNameError: name 'Missing' is not defined" in caplog.text


@pytest.mark.parametrize("error", [PluginError("Too\nlarge"), KeyError("word " * 9999)])
def test_any_fault_is_one_short_line_with_the_name(error):
    with (
        pytest.raises(PluginError, match=r"^The algorithm mine failed: .{9,400}$"),
        plugin_errors("mine"),
    ):
        raise error


def test_the_users_interrupt_is_not_blamed_on_the_plugin():
    with pytest.raises(KeyboardInterrupt), plugin_errors("mine"):
        raise KeyboardInterrupt
