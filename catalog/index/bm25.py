"""The BM25F scoring formulas (Robertson and Zaragoza, 2009), one function for each step."""

import math

import numpy as np

from catalog.model.fields import IndexField
from catalog.support.arrays import Floats, Ints

K1 = 1.5


def occurrence_weights(field: IndexField, lengths: Ints, mean_length: float) -> Floats:
    """What one occurrence in the field adds to a word's frequency: w / (1 - b + b l / mean)."""
    relative = lengths.astype(np.float32) / np.float32(mean_length)
    return field.weight / (1 - field.b + field.b * relative)


def saturation(frequencies: Floats) -> Floats:
    """f / (k1 + f), where f sums a word's weighted occurrences over the fields."""
    return frequencies / (frequencies + K1)


def idf(doc_freq: int, doc_count: int) -> float:
    """log(1 + (N - n + 0.5) / (n + 0.5)), which is never negative."""
    return math.log(1 + (doc_count - doc_freq + 0.5) / (doc_freq + 0.5))
