"""`MarcRecord`: a leader and fields, convertible to and from the MARCMaker text that is stored."""

import re
from dataclasses import dataclass

from catalog.formats.readers.marc.mnemonics import decode_mnemonics
from catalog.model import cleaning

SUBFIELD = "\x1f"

_LINE = re.compile(r"^=(\w{3})  ?(.*(?:\n(?!=\w{3} ).+)*)", re.MULTILINE)
_ESCAPES = {"{": "{lcub}", "$": "{dollar}", "\\": "{bsol}", "\n": "{0A}", "\r": "{0D}"}


@dataclass(frozen=True)
class MarcRecord:
    leader: str
    fields: list[tuple[str, str]]
    """The tag and body of each field.

    A control field's body is its data. A data field's is two indicators, then `SUBFIELD`, a code
    and a value for each subfield.
    """

    def as_text(self) -> str:
        """MARCMaker text that is the same for every serialisation of the record.

        The leader's lengths are zeroed, and leader/09 says Unicode.
        """
        leader = self.leader.ljust(20)
        leader = f"00000{leader[5:9]}a{leader[10:12]}00000{leader[17:20]}4500"
        text = "=" + "\x1e=".join(map("  ".join, [("LDR", leader), *self.fields]))
        for character, mnemonic in _ESCAPES.items():
            text = text.replace(character, mnemonic)
        return cleaning.without_surrogates(text.replace(SUBFIELD, "$").replace("\x1e", "\n"))

    @staticmethod
    def from_text(text: str) -> "MarcRecord":
        leader, fields = "", []
        for tag, body in _LINE.findall(text):
            front, delimiter, subfields = body.replace("$", SUBFIELD).partition(SUBFIELD)
            body = front.replace("\\", " ") + delimiter + subfields.replace("\n", " ")
            if "{" in body:
                body = decode_mnemonics(body)
            if tag in ("LDR", "000"):
                leader = body
            else:
                fields.append((tag, body))
        return MarcRecord(leader, fields)
