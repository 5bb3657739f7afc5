"""Tests installing, running and removing plugins, faulty ones too, with real pip and uv."""

import json
from textwrap import dedent
from zipfile import ZipFile

import pytest

from catalog.web import create_app
from environments import environment
from support import ROOT, topic_paths, walk


def wheel(folder, name, points="", modules=(), requires=None):
    path, info = folder / f"{name}-1.0-py3-none-any.whl", f"{name}-1.0.dist-info"
    needs = f"Requires-Dist: {requires}\n" if requires else ""
    files = dict(modules) | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[catalog.algorithms]\n{dedent(points)}",
    }
    with ZipFile(path, "w") as archive:
        for file, text in files.items():
            archive.writestr(file, dedent(text))
        listed = [*files, f"{info}/RECORD"]
        archive.writestr(listed[-1], "".join(f"{file},,\n" for file in listed))
    return path


def result_of(process):
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_the_example_is_installed_used_and_removed(installer, small, tmp_path):
    catalog = environment(tmp_path / "environment", installer)
    here = "--instance", small.instance.folder

    [plugin] = result_of(catalog("install", "example", "--json", cwd=ROOT / "plugins"))
    assert (plugin["name"], plugin["package"]) == ("agglomerative", "catalog-example")
    result_of(catalog("cluster", "--algorithm", "agglomerative", "--topics", 3, "--json", *here))
    assert small.status().algorithm == "agglomerative"
    assert small.evaluate().top_name_coverage == 1
    assert len({(id.split("-")[0], path[0]) for id, path in topic_paths(small).items()}) == 3

    removed = result_of(catalog("uninstall", "Catalog_Example", "--json"))
    assert removed == [{"name": "agglomerative"}]
    refused = catalog("cluster", "--algorithm", "agglomerative", *here)
    assert "No algorithm is called 'agglomerative'" in refused.stderr

    # This process never had the plugin.
    browser = create_app(small.instance.folder).test_client()
    assert [topic.size for topic in small.topics()] == [12, 12, 12]
    for topic in walk(small.topics()):
        assert topic.label in browser.get(f"/topics/{topic.id}").text
    small.add([{"id": "new", "title": "Honey and wax of the bees"}])
    assert topic_paths(small)["new"] == topic_paths(small)["bees-0"]


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_a_plugin_that_would_break_the_catalog_is_refused(installer, tmp_path):
    catalog = environment(tmp_path / "environment", installer)
    old_whoosh = wheel(tmp_path, "whoosh")
    greedy = wheel(tmp_path, "greedy", "greedy = x:Y", requires=f"whoosh @ {old_whoosh.as_uri()}")
    result = catalog("install", greedy)
    assert result.returncode == 1
    assert "cluster-catalog==" in result.stderr
    assert result.stderr.endswith(f"Error: {installer} could not install {greedy}.\n")


def test_an_environment_without_an_installer_says_so(tmp_path):
    result = environment(tmp_path / "environment", None)("install", wheel(tmp_path, "plain"))
    assert result.returncode == 1
    assert result.stderr.endswith("has no pip, and uv is not on PATH.\n")


FAULTY = {
    "unimportable.py": "print('Loading'); import a_library_that_is_absent",
    "faulty.py": """
        import os, sys
        from catalog.plugin import Cluster

        print("Loading")

        class Noisy:
            def split(self, corpus, k, rng):
                print("Splitting")
                print("Still splitting", file=sys.__stdout__)
                os.write(1, b"As a C library would")
                return [Cluster(range(len(corpus)))]

        class Raises:
            def split(self, corpus, k, rng):
                raise RuntimeError("out of luck")

        class Exits:
            def split(self, corpus, k, rng):
                sys.exit(0)

        class Nonsense:
            def split(self, corpus, k, rng):
                return [Cluster([len(corpus)])]
    """,
}
POINTS = """
    unimportable = unimportable:Algorithm
    bisecting = faulty:Noisy
    noisy = faulty:Noisy
    raises = faulty:Raises
    exits = faulty:Exits
    nonsense = faulty:Nonsense
"""
CAUSES = {
    "unimportable": "No module named 'a_library_that_is_absent'",
    "bisecting": "cluster-catalog and faulty both have",
    "raises": "RuntimeError: out of luck",
    "exits": "SystemExit",
    "nonsense": "a member is outside",
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """An environment with the faulty plugins, and what their installation said."""
    folder = tmp_path_factory.mktemp("faulty")
    catalog = environment(folder / "environment", "uv")
    return catalog, catalog("install", wheel(folder, "faulty", POINTS, FAULTY), "--json")


def test_installing_names_the_algorithms_that_cannot_be_used(faulty):
    _, installation = faulty
    errors = {plugin["name"]: plugin["error"] for plugin in json.loads(installation.stdout)}
    assert set(errors) == {*CAUSES, "noisy"}
    assert {name for name in errors if errors[name]} == {"unimportable", "bisecting"}
    assert installation.returncode == 1
    assert "catalog uninstall faulty" in installation.stderr


def test_the_list_of_algorithms_survives_faulty_plugins(faulty):
    catalog, _ = faulty
    errors = {p["name"]: p["error"] for p in result_of(catalog("algorithms", "--json"))}
    assert CAUSES["unimportable"] in errors["unimportable"]
    assert errors["noisy"] is None


@pytest.mark.parametrize(("name", "cause"), CAUSES.items())
def test_a_fault_is_reported_by_name_and_the_live_tree_stays(name, cause, faulty, small):
    catalog, _ = faulty
    before = small.topics(), topic_paths(small)
    result = catalog("cluster", "--algorithm", name, "--instance", small.instance.folder)
    [line] = [line for line in result.stderr.splitlines() if line != "Loading"]
    assert (result.returncode, result.stdout) == (1, "")
    assert name in line
    assert cause in line
    assert (small.topics(), topic_paths(small)) == before


def test_a_comparison_goes_on_past_faults_and_its_json_stays_clean(faulty, small):
    catalog, _ = faulty
    result = catalog("compare", *CAUSES, "noisy", "--json", "--instance", small.instance.folder)
    *failed, noisy = result_of(result)
    assert all(CAUSES[trial["algorithm"]] in trial["error"] for trial in failed)
    assert len(failed) == len(CAUSES)
    assert noisy["evaluation"]["records"] == 36
    assert all(
        message in result.stderr for message in ("Splitting", "Still splitting", "C library")
    )


def test_what_a_plugin_prints_stays_out_of_the_tree(faulty, small):
    catalog, _ = faulty
    result = catalog("cluster", "--algorithm=noisy", "--json", "--instance", small.instance.folder)
    assert [topic["size"] for topic in result_of(result)] == [36]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["install", "--", "--requirement=list.txt"], "is not a package's name"),
        (["install", " "], "is not a package's name"),
        (["uninstall", "numpy"], "No plugin package is called 'numpy'. Installed: faulty."),
        (["uninstall", "cluster-catalog"], "No plugin package is called"),
    ],
)
def test_a_bad_package_name_never_reaches_the_installer(arguments, message, faulty):
    catalog, _ = faulty
    result = catalog(*arguments)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert message in line
