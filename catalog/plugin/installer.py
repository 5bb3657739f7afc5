"""Puts plugin packages into the Python environment that is running, and takes them out."""

import importlib
import os
import shutil
import subprocess
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from catalog.errors import PluginError
from catalog.plugin.registry import GROUP, Plugin, plugins

_OURS = "cluster-catalog"


def install(package: str) -> list[Plugin]:
    """`package` is a name, folder, wheel or URL. Returns the algorithms that appeared."""
    if not package.strip() or package.lstrip().startswith("-"):
        raise PluginError(f"{package!r} is not a package's name, folder, file or URL.")
    # A bare folder name would be looked up in the index, where it is someone else's package.
    if any(os.access(Path(package, name), os.F_OK) for name in ("pyproject.toml", "setup.py")):
        package = str(Path(package).absolute())
    before = {(found.name, found.version) for found in metadata.distributions()}
    # Naming ourselves makes the installer refuse what would break or replace the catalog.
    _run("install", package, f"{_OURS}=={metadata.version(_OURS)}")
    return [plugin for plugin in plugins() if (plugin.package, plugin.version) not in before]


def uninstall(package: str) -> list[str]:
    """Only a package of algorithms can be removed. Returns the names of those that went."""
    points = metadata.entry_points(group=GROUP)
    removable = sorted({point.dist.name for point in points if point.dist} - {_OURS})
    found = next(iter(metadata.distributions(name=package)), None) if package else None
    if found is None or found.name not in removable:
        known = ", ".join(removable) or "none"
        raise PluginError(f"No plugin package is called {package!r}. Installed: {known}.")
    names = sorted(found.entry_points.select(group=GROUP).names)
    _run("uninstall", found.name)
    return names


def _run(action: str, package: str, *others: str) -> None:
    """The installer's own messages go to stderr."""
    if find_spec("pip"):
        tool, command = "pip", [sys.executable, "-P", "-m", "pip", action]
        command += ["--disable-pip-version-check", *(["--yes"] if action == "uninstall" else [])]
    elif uv := shutil.which("uv"):
        tool, command = "uv", [uv, "pip", action, "--python", sys.executable]
    else:
        raise PluginError(f"Cannot {action}: {sys.executable} has no pip, and uv is not on PATH.")
    done = subprocess.run([*command, "--quiet", "--", package, *others], stdout=2, check=False)
    importlib.invalidate_caches()
    if done.returncode:
        raise PluginError(f"{tool} could not {action} {package}.")
