"""Embeds a corpus's records, with a SQLite cache so that only new and changed ones cost time."""

import sqlite3
from contextlib import closing
from hashlib import blake2b

import numpy as np

from catalog.plugin import Corpus, Floats
from catalog_semantic.encoder import load_encoder, model_files

_BATCH = 16
_CHARACTERS_PER_TOKEN = 8
"""More than any text needs, so that cutting a long one first changes nothing."""


def embed(corpus: Corpus, model: str, tokens: int) -> Floats:
    """Rows × dimensions. Each batch is saved as it is done, so an interrupted run loses little."""
    network, tokenizer = model_files(model)
    identity = f"{model} {network.stat().st_size} {network.stat().st_mtime_ns} {tokens} "
    texts = [text[: tokens * _CHARACTERS_PER_TOKEN] for text in corpus.texts()]
    keys = [blake2b((identity + text).encode(), digest_size=16).digest() for text in texts]

    with closing(sqlite3.connect(corpus.cache / "embeddings.sqlite")) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        query = "SELECT key, vector FROM vectors WHERE key = ?"
        known = dict(row for key in keys for row in db.execute(query, (key,)))
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        # Texts of similar length waste little time on padding.
        pending = sorted(new, key=lambda key: -len(new[key]))
        for first in range(0, len(pending), _BATCH):
            corpus.progress("Embedding records", first / len(pending))
            batch = pending[first : first + _BATCH]
            vectors = load_encoder(network, tokenizer, tokens).encode([new[key] for key in batch])
            rows = {key: v.astype("<f2").tobytes() for key, v in zip(batch, vectors, strict=True)}
            with db:
                db.executemany("INSERT INTO vectors VALUES (?, ?)", rows.items())
            known |= rows
    stacked = np.frombuffer(b"".join(known[key] for key in keys), "<f2")
    return stacked.reshape(len(keys), -1).astype(np.float32)
