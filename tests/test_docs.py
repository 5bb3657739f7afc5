"""Tests that the docs cover every command, option, setting and method, and that links work."""

import re
from dataclasses import fields

import click
import pytest

from catalog import Catalog
from catalog.cli import main
from catalog.reader import Reader
from catalog.settings import Settings
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield f"{prefix}{name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")


def test_every_command_and_option_is_documented():
    names = [name for name, _ in commands(main)]
    options = {o for _, c in commands(main) for p in c.params for o in p.opts if o.startswith("--")}
    assert [name for name in names if not re.search(rf"(catalog |`){name}\b", MANUAL)] == []
    assert [option for option in options if option not in MANUAL] == []


def test_every_setting_and_method_is_documented():
    methods = [name for name in vars(Catalog) if not name.startswith("_")]
    assert [name for name in methods if not re.search(rf"[.`]{name}\b", MANUAL)] == []
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in MANUAL] == []


def test_every_public_method_has_a_docstring():
    members = [(name, value) for cls in (Catalog, Reader) for name, value in vars(cls).items()]
    assert [name for name, value in members if not (name.startswith("_") or value.__doc__)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
