"""Puts texts in an order in which neighbours are alike, whatever their language."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_FEATURE_BITS = 10
_CHARACTERS_READ = 4000
# Chaining compares every pair, so a larger class is first cut into parts of at most this size.
_LARGEST_CHAIN = 500


def alike_together(texts: Sequence[str]) -> list[int]:
    """The indices of `texts`, reordered."""
    if not texts:
        return []
    counts = np.log1p(np.array([_triples(text) for text in texts], np.float32))
    rarity = np.log((len(texts) + 1) / (np.count_nonzero(counts, axis=0) + 0.5))
    vectors = counts * rarity.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return _ordered(vectors).tolist()  # type: ignore[no-any-return]


def _triples(text: str) -> NDArray[np.intp]:
    """How often each run of three characters occurs, hashed into a fixed number of counts."""
    plain = " ".join(text[:_CHARACTERS_READ].casefold().split())
    codes = np.frombuffer(f" {plain} ".encode("utf-32-le"), np.uint32)
    triples = (codes[:-2] * 65599 + codes[1:-1]) * 65599 + codes[2:]
    hashed = (triples * np.uint32(2654435761)) >> (32 - _FEATURE_BITS)
    return np.bincount(hashed, minlength=2**_FEATURE_BITS)


def _ordered(vectors: Vectors) -> NDArray[np.intp]:
    if len(vectors) <= _LARGEST_CHAIN:
        return _chain(vectors)
    centred = vectors - vectors.mean(axis=0)
    direction = centred[np.linalg.norm(centred, axis=1).argmax()]
    for _ in range(8):  # towards the direction in which they differ most
        direction = centred.T @ (centred @ direction)
        direction /= np.linalg.norm(direction) + 1e-9
    halves = np.array_split(np.argsort(centred @ direction, kind="stable"), 2)
    return np.concatenate([half[_ordered(vectors[half])] for half in halves])


def _chain(vectors: Vectors) -> NDArray[np.intp]:
    """From the most typical, always on to the nearest that is left."""
    likeness = vectors @ vectors.T
    order = [likeness.sum(axis=1).argmax()]
    while len(order) < len(vectors):
        likeness[:, order[-1]] = -np.inf
        order.append(likeness[order[-1]].argmax())
    return np.array(order)
