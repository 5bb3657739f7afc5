"""The `semantic` algorithm: clustering by sentence embeddings joined with the SVD of the words."""

from dataclasses import dataclass

import numpy as np

from catalog.plugin import (
    Cluster,
    Corpus,
    Floats,
    clusters_of,
    crowding_weights,
    merged_kmeans,
    parameter,
    refine_by_words,
    unit_rows,
)

_DIMENSIONS_PER_CLUSTER = 6
_MAX_DIMENSIONS = 300
_STARTS = 5
_SELF_COSINE = 1.001
"""A record's cosine with itself, and room for rounding."""
_ANCHOR = 10
"""Twice the hybrid's, since embeddings are more reliable than a reduced word space."""


@dataclass(frozen=True)
class Semantic:
    """Groups records by meaning as well as by words. It downloads a model, and is slow once."""

    model: str = parameter(
        "Xenova/all-MiniLM-L6-v2",
        "A folder or a Hugging Face model, with onnx/model.onnx and tokenizer.json.",
    )
    tokens: int = parameter(128, "How much of each record the model reads.", low=8, high=8192)
    words: float = parameter(1.0, "The weight of word features beside the model's.", low=0, high=10)

    def split(self, corpus: Corpus, k: int, rng: np.random.Generator) -> list[Cluster]:
        # ONNX Runtime is slow to import, and listing the algorithms should not wait for it.
        from catalog_semantic.embeddings import embed

        embeddings = embed(corpus, self.model, self.tokens)
        # What all the records have in common cannot tell them apart.
        embeddings = unit_rows(embeddings - embeddings.mean(axis=0))
        reduced = corpus.reduced(min(_DIMENSIONS_PER_CLUSTER * k, _MAX_DIMENSIONS))
        # The words of a record that shares none with any other are only noise.
        shares_a_word = corpus.tfidf @ corpus.tfidf.sum(axis=0) > _SELF_COSINE
        joined: Floats = np.hstack([embeddings, self.words * reduced * shares_a_word[:, None]])
        vectors = unit_rows(joined)
        labels = merged_kmeans(vectors, crowding_weights(corpus.tfidf), k, rng, _STARTS)
        return clusters_of(refine_by_words(corpus.tfidf, vectors, labels, _ANCHOR))
