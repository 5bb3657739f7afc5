"""The Whoosh schema and tokenizer that correspond to the index's fields and words."""

from collections.abc import Iterator
from typing import Any

from whoosh import analysis, fields

from catalog.analysis.words import tokens
from catalog.index.schema import INDEX_FIELDS


class WordTokenizer(analysis.Tokenizer):
    """Gives Whoosh the same words that the bulk writer indexes."""

    def __call__(
        self, value: str, start_pos: int = 0, start_char: int = 0, **options: Any
    ) -> Iterator[analysis.Token]:
        token = analysis.Token(**options)
        for position, (word, start, end) in enumerate(tokens(value), start_pos):
            token.text, token.original = word, value[start:end]
            token.pos, token.startchar, token.endchar = (
                position,
                start_char + start,
                start_char + end,
            )
            token.stopped, token.boost = False, 1.0
            yield token


def make_schema() -> fields.Schema:
    """`id`, `source_id` and `title` are stored. Whole records are in SQLite."""
    searched = {name: fields.TEXT(WordTokenizer(), stored=name == "title") for name in INDEX_FIELDS}
    return fields.Schema(id=fields.STORED, source_id=fields.STORED, **searched)
