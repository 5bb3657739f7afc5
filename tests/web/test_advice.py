"""Tests that command-line advice in error messages is rewritten for the staff pages."""

import ast
import re

import pytest

from catalog.errors import NoRecordsError
from catalog.web.advice import COMMANDS, FORM_FIELDS, for_browser
from support import ROOT


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        (str(NoRecordsError()), "There are no records to cluster. Add records on the Desk page."),
        ("no title; as in --map 'A b=title'", "no title; as in “A b=title” in the Columns field"),
        ("garbled; give --encoding", "garbled; give a value in the Encoding field"),
        ("Whose? Give `--source NAME`.", "Whose? Give “NAME” in the Source field."),
        (
            "Cannot read a.sqlite: malformed. `catalog restore FILE` puts a backup back.",
            "Cannot read a.sqlite: malformed. Ask whoever runs the server to restore a backup.",
        ),
    ],
)
def test_advice_is_reworded(message, reworded):
    assert for_browser(message) == reworded


def test_a_users_own_words_stay():
    message = "No topic is called 'Africa--maps'. Nor is 'The catalog add-on', or '--map'."
    assert for_browser(message) == message


def messages():
    """The strings of the layers below the interfaces, less their docstrings."""
    for path in (ROOT / "catalog").rglob("*.py"):
        if path.relative_to(ROOT).parts[1] not in ("cli", "web"):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.JoinedStr):
                    skipped.update(node.values)
                    yield "".join(
                        p.value if isinstance(p, ast.Constant) else "X" for p in node.values
                    )
                elif isinstance(node, ast.Constant) and node not in skipped:
                    yield str(node.value)


def test_every_message_is_written_so_that_it_can_be_reworded():
    advice = re.compile(rf"({'|'.join(FORM_FIELDS)}|catalog ({'|'.join(COMMANDS)}))\b")
    advising = list(filter(advice.search, messages()))
    assert len(advising) > 3
    assert [m for m in advising if advice.search(for_browser(f"A cause. {m}"))] == []
