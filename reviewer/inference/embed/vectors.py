"""The one form that features are kept in, whatever made them: a direction, as 256 signed bytes."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

WIDTH = 256
Codes = NDArray[np.int8]
"""(crops, WIDTH). A row of zeros stands for a crop whose photo cannot be read."""
Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    """Each row scaled to length 1, unless it is all zeros."""
    lengths = np.sqrt(np.einsum("nd,nd->n", vectors, vectors))
    scaled: Vectors = vectors / np.maximum(lengths, 1e-12)[:, None]
    return scaled


def encoded(vectors: Vectors) -> Codes:
    """(crops, any) vectors as codes. Longer ones are projected at random, which roughly keeps angles."""
    vectors = np.nan_to_num(vectors, posinf=0, neginf=0)
    if vectors.shape[1] > WIDTH:
        vectors = vectors @ _projection(vectors.shape[1])
    codes = np.zeros((len(vectors), WIDTH), np.int8)
    peak = np.abs(vectors).max(axis=1, keepdims=True)
    codes[:, : vectors.shape[1]] = np.rint(vectors / np.maximum(peak, 1e-12) * 127)
    return codes


@lru_cache(2)
def _projection(length: int) -> Vectors:
    """`RandomState` gives the same numbers in every NumPy, as cached codes need."""
    return np.random.RandomState(0).standard_normal((length, WIDTH)).astype(np.float32)
