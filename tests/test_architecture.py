"""Dependencies run one way, and heavy libraries stay where they belong."""

import ast
import sys

import pytest

from support import ROOT, run

_ORDER = """
    errors support parallel analysis model settings formats store ingest index numerics plugin
    topics snapshot search exports evaluation reader reader_manager staff_reader writing library
    admin sample web cli
"""
LAYERS = _ORDER.split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules():
    """Each source file of the core, with the name of its layer."""
    for path in (ROOT / "catalog").rglob("*.py"):
        layer = path.relative_to(ROOT / "catalog").parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            yield path, layer


def test_a_module_imports_only_from_the_layers_before_it():
    for path, layer in modules():
        allowed = LAYERS[: LAYERS.index(layer) + 1]
        for name in imports(path):
            package, *rest = name.split(".")
            assert package != "catalog_plugins", f"{path} names an algorithm"
            assert package != "catalog" or rest[0] in allowed, f"{path} imports {name}"


@pytest.mark.parametrize(
    ("package", "layers"),
    [
        ("whoosh", {"analysis", "index", "search"}),
        ("flask", {"web"}),
        ("click", {"cli"}),
        ("sklearn", set()),
    ],
)
def test_a_library_stays_in_its_layers(package, layers):
    users = {
        layer for path, layer in modules() for n in imports(path) if n.split(".")[0] == package
    }
    assert users == layers


def test_what_the_readers_of_formats_share_knows_no_reader():
    users = {
        path.stem
        for path in (ROOT / "catalog/formats").glob("*.py")
        if any(name.startswith("catalog.formats.readers") for name in imports(path))
    }
    assert users <= {"detecting", "walking"}


def test_plugins_use_only_the_public_interface():
    sources = [p for p in (ROOT / "plugins").rglob("*.py") if "tests" not in p.parts]
    assert sources
    for path in sources:
        for name in imports(path):
            if name.startswith("catalog."):
                assert name.rsplit(".", 1)[0] == "catalog.plugin", f"{path} imports {name}"


def test_a_search_starts_without_the_libraries_of_writing_and_serving(small):
    command = sys.executable, "-X", "importtime", "-m", "catalog"
    result = run("search", "bees", instance=small.instance.folder, command=command)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "whoosh" in loaded
    assert not loaded & {"scipy", "flask", "rich", "chardet"}
