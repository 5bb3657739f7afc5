"""Test helper that creates a throwaway virtual environment to install plugins in."""

import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

from uv import find_uv_bin

from support import run

OFFLINE = {
    "PIP_NO_INDEX": "1",
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards.
    "UV_OFFLINE": "1",
    "UV_NO_BUILD_ISOLATION": "1",
    "UV_NO_CACHE": "1",
}


def environment(home, installer):
    """A function that runs `catalog` in a fresh environment, linked to this one's packages.

    Their RECORD files are left out, so that no installer can remove or replace them.
    """
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    for source in Path(sysconfig.get_path("purelib")).iterdir():
        target = Path(paths["purelib"], source.name)
        if source.suffix == ".dist-info":
            shutil.copytree(source, target, ignore=shutil.ignore_patterns("RECORD"))
        elif source.name != "__pycache__" and (source.name != "pip" or installer == "pip"):
            target.symlink_to(source)
    if installer == "uv":
        Path(paths["scripts"], "uv").symlink_to(find_uv_bin())
    command = Path(paths["scripts"], Path(sys.executable).name), "-m", "catalog"
    variables = os.environ | OFFLINE | {"PATH": paths["scripts"]}

    def catalog(*arguments, cwd=home):
        return run(*arguments, command=command, env=variables, cwd=cwd)

    return catalog
