"""A MARC record in memory, and as MARCMaker text, which is how the store keeps it."""

import re
from dataclasses import dataclass

from catalog.formats.readers.marc.mnemonics import spelled_out
from catalog.model import cleaning

SUBFIELD = "\x1f"

_LINE = re.compile(r"^=(\w{3})  ?(.*(?:\n(?!=\w{3} ).+)*)", re.MULTILINE)
_ESCAPES = {"{": "{lcub}", "$": "{dollar}", "\\": "{bsol}", "\n": "{0A}", "\r": "{0D}"}


@dataclass(frozen=True)
class Marc:
    leader: str
    fields: list[tuple[str, str]]
    """Tags and bodies. A data field's body is two indicators, then `SUBFIELD`, a code and a
    value for each subfield. A control field's is its text."""

    def as_text(self) -> str:
        """The leader loses its lengths and says Unicode, so every serialisation gives one text."""
        leader = self.leader.ljust(20)
        leader = f"00000{leader[5:9]}a{leader[10:12]}00000{leader[17:20]}4500"
        text = "=" + "\x1e=".join(map("  ".join, [("LDR", leader), *self.fields]))
        for character, mnemonic in _ESCAPES.items():
            text = text.replace(character, mnemonic)
        return cleaning.unicode(text.replace(SUBFIELD, "$").replace("\x1e", "\n"))

    @staticmethod
    def from_text(text: str) -> "Marc":
        leader, fields = "", []
        for tag, body in _LINE.findall(text):
            front, mark, subfields = body.replace("$", SUBFIELD).partition(SUBFIELD)
            body = front.replace("\\", " ") + mark + subfields.replace("\n", " ")
            if "{" in body:
                body = spelled_out(body)
            if tag in ("LDR", "000"):
                leader = body
            else:
                fields.append((tag, body))
        return Marc(leader, fields)
