"""Converts between the LaTeX in BibTeX fields and plain text."""

import re
from functools import cache
from typing import Any

_ESCAPED = re.compile(r"\\([&%$#_])")
_MARKUP = re.compile(r"\\[^&%$#_]|(?<!\\)\$.*(?<!\\)\$", re.DOTALL)
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def to_text(latex: str) -> str:
    """Convert LaTeX to text. Most fields have no commands, and skip the slow parser."""
    if ("\\" in latex or "$" in latex) and _MARKUP.search(latex):
        return _converted(latex)
    for ligature, character in _LIGATURES.items():
        latex = latex.replace(ligature, character)
    return _ESCAPED.sub(r"\1", latex) if "\\" in latex else latex


def from_text(text: str) -> str:
    """Escape the text, so that LaTeX prints it and runs none of it."""
    return text.translate(_ESCAPES)


def _converted(latex: str) -> str:
    # Reference managers leave these bare. To LaTeX, % would hide the rest of the line.
    escaped = re.sub(r"(?<!\\)[%&#]|(?<![\\\w])\$(?=\d[\d,.]*\s)", r"\\\g<0>", latex)
    try:
        return str(_converter().latex_to_text(escaped))
    except Exception:  # The parser fails in many ways on commands that lack their arguments.
        return latex


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    known = get_default_latex_context_db()
    missing = {
        "textbraceleft": "{",
        "textbraceright": "}",
        "textasciicircum": "^",
        "hyphen": "-",
        "slash": "/",
        **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    }
    macros = [MacroTextSpec(name, text) for name, text in missing.items()]
    known.add_context_category("bibtex", macros=macros, prepend=True)
    return LatexNodes2Text(known)
