"""Expands BibTeX's `@string` and `crossref`, within a limit on the size of the result."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

from bibtexparser import model

from catalog.formats.input_file import MAX_EXPANSION

NAME_FIELDS = ("author", "editor")

_INHERITED = ("author", "editor", "year", "date", "publisher", "booktitle", "isbn")
_DELIMITER = re.compile(r'(?<!\\)[{}"#]')
_FREE_EXPANSION = 1_000_000


class TooLongError(Exception):
    """A block expands past its limit."""


class Expander:
    """Expands the blocks of one file. Each may grow to `MAX_EXPANSION` times its length.

    Further growth comes out of one reserve for the whole file, so an ordinary entry is read
    whatever the others have used.
    """

    def __init__(self, file_length: int, entries: Mapping[str, model.Entry]) -> None:
        self._reserve, self._entries = _FREE_EXPANSION + file_length, entries
        self._strings: dict[str, str | None] = {}
        """The value of each `@string`, or None if it was too long."""
        self._inherited_fields: dict[str, dict[str, list[str | None]]] = {}

    def define(self, string: model.String) -> None:
        parts = self._parts(string.value)
        try:
            self._strings[string.key.lower()] = self._joined({"": parts}, string)[""]
        except TooLongError:
            self._strings[string.key.lower()] = None

    def fields(self, entry: model.Entry) -> dict[str, str]:
        fields = self._joined(self._fields(entry), entry)
        key = fields.get("crossref", "").lower()
        if key not in self._entries:
            return fields
        if key not in self._inherited_fields:
            parent = self._fields(self._entries[key])
            self._inherited_fields[key] = {
                **({"booktitle": parent["title"]} if "title" in parent else {}),
                **{name: parent[name] for name in _INHERITED if name in parent},
            }
        wanted = {
            n: [] if n in fields else parts for n, parts in self._inherited_fields[key].items()
        }
        return self._joined(wanted, entry) | fields

    def _fields(self, entry: model.Entry) -> dict[str, list[str | None]]:
        """A repeated field adds to the first, as repeated `keywords` are meant to."""
        fields: dict[str, list[str | None]] = {}
        for field in entry.fields:
            parts = fields.setdefault(name := field.key.lower(), [])
            if parts:
                parts.append(" and " if name in NAME_FIELDS else "; ")
            parts += self._parts(field.value)
        return fields

    def _parts(self, value: str) -> list[str | None]:
        """The texts of `{one} # "two" # name`, where a name stands for its `@string`."""
        return [
            part[1:-1] if part.startswith(("{", '"')) else self._strings.get(part.lower(), part)
            for part in (map(str.strip, _split_at_hashes(value)) if "#" in value else [value])
        ]

    def _joined(self, fields: Mapping[str, list[str | None]], block: model.Block) -> dict[str, str]:
        """Concatenate each field's parts, after checking their total length against the limit."""
        excess = -MAX_EXPANSION * len(block.raw or "")
        for part in chain.from_iterable(fields.values()):
            if part is None or (excess := excess + (len(part) or 1)) > self._reserve:
                raise TooLongError
        self._reserve -= max(excess, 0)
        return {name: "".join(filter(None, parts)) for name, parts in fields.items()}


def _split_at_hashes(value: str) -> Iterator[str]:
    depth, is_quoted, start = 0, False, 0
    for delimiter in _DELIMITER.finditer(value):
        depth += {"{": 1, "}": -1}.get(delimiter[0], 0)
        is_quoted ^= delimiter[0] == '"' and not depth
        if delimiter[0] == "#" and not (depth or is_quoted):
            yield value[start : delimiter.start()]
            start = delimiter.end()
    yield value[start:]
