"""Rewrites command-line advice in error messages ("give --encoding") for the staff pages.

Messages are written for the command line, and job reports keep them as text. To be rewritten, a
message must give a command a clause of its own, in backticks or after a colon, and must quote an
option's value.
"""

import re

FORM_FIELDS = {"--map": "Columns", "--source": "Source", "--encoding": "Encoding"}
"""The field of the upload form that stands for each option."""
COMMANDS = {
    "add": "add records on the Desk page",
    "cluster": "find the topics on the Clustering page",
    "restore": "ask whoever runs the server to restore a backup",
}
"""What takes the place of a clause that gives each command."""

_OPTION = re.compile(
    rf"(?<![^\s(])`?({'|'.join(FORM_FIELDS)})(?![\w-])"
    r"""(?:[ ](?:'([^']*)'|"([^"]*)"|([A-Z]{2,}(?:=\w+)?\b)))?`?"""
)
_COMMAND = re.compile(rf"(?:`|: )catalog ({'|'.join(COMMANDS)})\b")
_BETWEEN_CLAUSES = re.compile(r"((?<=[.;]) )")


def for_browser(message: str) -> str:
    """The first clause states the cause, so it is never replaced."""
    parts = _BETWEEN_CLAUSES.split(message)
    for i in range(2, len(parts), 2):
        if command := _COMMAND.search(parts[i]):
            advice = COMMANDS[command[1]]
            starts_sentence = parts[i - 2].endswith(".")
            parts[i] = f"{advice[0].upper()}{advice[1:]}." if starts_sentence else f"{advice}."
    return _OPTION.sub(_field, "".join(parts))


def _field(option: re.Match[str]) -> str:
    name, *values = option.groups()
    value = next((f"“{value}”" for value in values if value), "a value")
    return f"{value} in the {FORM_FIELDS[name]} field"
