"""Tests the code's structure: layer order, web's use of `Catalog`, names, and start-up imports."""

import ast
import sys
from collections import Counter

import pytest

from support import ROOT, run

_ORDER = """
    errors support parallel analysis model settings formats store ingest index numerics plugin
    topics snapshot search exports evaluation staff_reader reader store_reader reader_manager
    writing nonblocking_readers library admin sample web cli
"""
LAYERS = _ORDER.split()
OPEN_TO_WEB = {
    "errors",
    "support",
    "model",
    "exports",
    "reader",
    "staff_reader",
    "library",
    "admin",
    "web",
}
VALUES_OPEN_TO_WEB = {"settings", "search", "topics"}
"""Layers from which web may import classes and constants, but no function or module."""


def imports(path):
    return imported_names(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def imported_names(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{ast.unparse(node)} is a relative import"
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


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for path, _ in modules()
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert "Catalog" in names
    assert [name for name, count in names.items() if count > 1] == []


def test_every_file_opens_with_a_docstring():
    folders = "catalog", "plugins", "benchmarks", "tests"
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert paths
    assert [p for p in paths if not ast.get_docstring(ast.parse(p.read_text("utf-8")))] == []


def run_time_nodes(node):
    """Like `ast.walk`, but without the bodies of `if TYPE_CHECKING`."""
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from run_time_nodes(child)


def bypasses_of_catalog(source):
    """The imports and attributes by which web code would reach past `Catalog` and its readers."""
    nodes = list(run_time_nodes(ast.parse(source)))
    for name in imported_names(nodes):
        package, *parts = name.split(".")
        if package == "catalog" and parts and parts[0] not in OPEN_TO_WEB:
            is_value = parts[-1][0].isupper() and parts[-1] not in ("Search", "SettingsFile")
            if not (is_value and parts[0] in VALUES_OPEN_TO_WEB):
                yield name
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr in ("db", "snapshot"):
            yield ast.unparse(node)


def test_web_reaches_the_catalog_only_through_catalog_and_its_readers():
    sources = {path: path.read_text("utf-8") for path, layer in modules() if layer == "web"}
    assert sources
    assert [(path, use) for path in sources for use in bypasses_of_catalog(sources[path])] == []


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("from catalog.store.database import Database", 1),
        ("from catalog import snapshot, index, ingest", 3),
        ("import catalog.writing.rebuilding", 1),
        ("def view(): from catalog.plugin.registry import plugins", 1),
        ("from catalog.settings import Settings, SettingsFile", 1),
        ("from catalog.search.heading_browse import browse_headings", 1),
        ("reader().db.execute(query), reader().snapshot", 2),
        ("from catalog.search.request import FILTERS, Request", 0),
        ("if TYPE_CHECKING: from catalog.writing.edits import EditOutcome", 0),
    ],
)
def test_a_bypass_of_catalog_is_detected(source, count):
    assert len(list(bypasses_of_catalog(source))) == count


@pytest.mark.parametrize(
    ("package", "layers"),
    [
        ("whoosh", {"analysis", "index", "search"}),
        ("flask", {"web"}),
        ("limits", {"web"}),
        ("click", {"cli"}),
        ("sklearn", set()),
    ],
)
def test_a_library_stays_in_its_layers(package, layers):
    users = {
        layer for path, layer in modules() for n in imports(path) if n.split(".")[0] == package
    }
    assert users == layers


def test_shared_format_code_imports_no_format_reader():
    users = {
        path.stem
        for path in (ROOT / "catalog/formats").glob("*.py")
        if any(name.startswith("catalog.formats.readers") for name in imports(path))
    }
    assert users <= {"detection", "walker"}


def test_plugins_use_only_the_public_interface():
    sources = [p for p in (ROOT / "plugins").rglob("*.py") if "tests" not in p.parts]
    assert sources
    for path in sources:
        for name in imports(path):
            if name.startswith("catalog."):
                assert name.rsplit(".", 1)[0] == "catalog.plugin", f"{path} imports {name}"


def loaded_modules(*arguments, **options):
    command = sys.executable, "-X", "importtime", "-m", "catalog"
    result = run(*arguments, command=command, **options)
    assert result.returncode == 0
    return {line.split("|")[-1].strip() for line in result.stderr.splitlines()}


def test_help_starts_without_the_record_model_or_numpy():
    loaded = loaded_modules("--help")
    assert "catalog.cli.searching" in loaded
    assert not loaded & {"catalog.model", "catalog.analysis", "catalog.library", "regex", "numpy"}


def test_a_search_starts_without_the_modules_of_writing_serving_and_exporting(small):
    loaded = loaded_modules("search", "bees", instance=small.instance.folder)
    assert "whoosh" in loaded
    assert not loaded & {"scipy", "flask", "rich", "chardet", "limits", "filelock", "difflib"}
    unused = "formats ingest writing evaluation plugin staff_reader model.reports exports.selection"
    assert not loaded & {f"catalog.{name}" for name in unused.split()}
