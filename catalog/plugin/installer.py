"""Installs and uninstalls plugin packages in the running Python environment, with pip or uv."""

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

_CORE_PACKAGE = "cluster-catalog"


def install(package: str) -> list[Plugin]:
    """Install a package by name, folder, wheel or URL. Returns the algorithms that appeared."""
    if not package.strip() or package.lstrip().startswith("-"):
        raise PluginError(f"{package!r} is not a package's name, folder, file or URL.")
    # A bare folder name would be looked up in the index, where it is someone else's package.
    if any(os.access(Path(package, name), os.F_OK) for name in ("pyproject.toml", "setup.py")):
        package = str(Path(package).absolute())
    before = {(found.name, found.version) for found in metadata.distributions()}
    # Pinning the catalog's version makes the installer refuse what would break or replace it.
    _run_installer("install", package, f"{_CORE_PACKAGE}=={metadata.version(_CORE_PACKAGE)}")
    return [plugin for plugin in plugins() if (plugin.package, plugin.version) not in before]


def uninstall(package: str) -> list[str]:
    """Remove a package, which must be one of algorithms. Returns the names of its algorithms."""
    points = metadata.entry_points(group=GROUP)
    removable = sorted({point.dist.name for point in points if point.dist} - {_CORE_PACKAGE})
    found = next(iter(metadata.distributions(name=package)), None) if package else None
    if found is None or found.name not in removable:
        known = ", ".join(removable) or "none"
        raise PluginError(f"No plugin package is called {package!r}. Installed: {known}.")
    names = sorted(found.entry_points.select(group=GROUP).names)
    _run_installer("uninstall", found.name)
    return names


def _run_installer(action: str, package: str, *others: str) -> None:
    """Run pip, or uv if there is no pip. Its messages go to stderr."""
    if find_spec("pip"):
        tool, command = "pip", [sys.executable, "-P", "-m", "pip", action]
        command += ["--disable-pip-version-check", *(["--yes"] if action == "uninstall" else [])]
    elif uv := shutil.which("uv"):
        tool, command = "uv", [uv, "pip", action, "--python", sys.executable]
    else:
        raise PluginError(f"Cannot {action}: {sys.executable} has no pip, and uv is not on PATH.")
    process = subprocess.run([*command, "--quiet", "--", package, *others], stdout=2, check=False)
    importlib.invalidate_caches()
    if process.returncode:
        raise PluginError(f"{tool} could not {action} {package}.")
