"""Tests that the demo runs after installing from a wheel or from git into a fresh environment."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.request import urlopen

import pytest

from support import ROOT, run, serving


@pytest.fixture
def source(tmp_path):
    """A git repository with the files that the project tracks or is about to."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("not a git checkout")
    copy = tmp_path / "source"
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *step], cwd=copy, check=True)
    return copy


def wheel_of(source):
    subprocess.run([sys.executable, "-m", "build", "--wheel", source], check=True)
    return next((source / "dist").glob("*.whl"))


@pytest.mark.parametrize("package_of", [wheel_of, lambda source: f"git+{source.as_uri()}"])
def test_the_demo_works_in_a_fresh_environment(package_of, source, tmp_path):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    subprocess.run(
        [scripts / "pip", "install", "-q", "--no-compile", package_of(source)], check=True
    )
    shutil.rmtree(source)

    with serving("demo", command=[scripts / "catalog"], cwd=tmp_path) as address:
        pages = ("/", "/search?q=darwin", "/static/catalog.css")
        home_page, results, style = (urlopen(address + page).read().decode() for page in pages)
    assert "/topics/" in home_page
    assert "model-written" in home_page
    assert "Origin of Species" in results
    assert ".masthead" in style
    assert not (tmp_path / "instance").exists()
    listed = json.loads(run("algorithms", "--json", command=[scripts / "catalog"]).stdout)
    assert {algorithm["error"] for algorithm in listed} == {None}
