"""Throwaway environments in which plugins are installed for real."""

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
    """A way to run `catalog` in a fresh environment that borrows the packages of this one.

    Their lists of files are left out, so that no installer can remove or replace them.
    """
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    for ours in Path(sysconfig.get_path("purelib")).iterdir():
        theirs = Path(paths["purelib"], ours.name)
        if ours.suffix == ".dist-info":
            shutil.copytree(ours, theirs, ignore=shutil.ignore_patterns("RECORD"))
        elif ours.name != "__pycache__" and (ours.name != "pip" or installer == "pip"):
            theirs.symlink_to(ours)
    if installer == "uv":
        Path(paths["scripts"], "uv").symlink_to(find_uv_bin())
    command = Path(paths["scripts"], Path(sys.executable).name), "-m", "catalog"
    variables = os.environ | OFFLINE | {"PATH": paths["scripts"]}

    def catalog(*arguments, cwd=home):
        return run(*arguments, command=command, env=variables, cwd=cwd)

    return catalog
