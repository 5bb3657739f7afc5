"""Converts between stored numbers and public ids: record 12 is `r12`, and topic 3 is `t3`.

The letter keeps them apart from the ids in users' files, which are often plain numbers too.
"""

import re
from dataclasses import dataclass

from catalog.errors import NotFoundError


@dataclass(frozen=True)
class IdScheme:
    """The ids of one kind of object: a letter followed by the object's permanent number."""

    letter: str
    noun: str

    def of(self, number: int) -> str:
        return f"{self.letter}{number}"

    def is_valid(self, id: str) -> bool:
        return bool(re.fullmatch(rf"{self.letter}[1-9][0-9]{{0,14}}", str(id)))

    def number(self, id: str) -> int:
        if not self.is_valid(id):
            raise NotFoundError(f"{id!r} is not a {self.noun} id: those look like {self.of(12)}.")
        return int(id[1:])

    def not_found(self, id: str) -> NotFoundError:
        return NotFoundError(f"This catalog has no {self.noun} {id}.")


RECORD_IDS = IdScheme("r", "record")
TOPIC_IDS = IdScheme("t", "topic")
