"""Tests that `catalog algorithms` lists each algorithm with its package and parameters."""

import json

from catalog.plugin.registry import DEFAULT_ALGORITHM
from support import run


def test_each_algorithm_is_listed_with_its_package_parameters_and_ranges():
    listed = json.loads(run("algorithms", "--json").stdout)
    text = run("algorithms").stdout
    assert [plugin["name"] for plugin in listed if plugin["default"]] == [DEFAULT_ALGORITHM]
    assert any(plugin["parameters"] for plugin in listed)
    for plugin in listed:
        assert f"{plugin['name']} ({plugin['package']} {plugin['version']}" in text
        for parameter in plugin["parameters"]:
            assert "{name}={default} ({range})".format(**parameter) in text
    assert "stemming=True (true or false)" in text
