"""The lectures' candidate thresholds.

They are given rather than set as a task because a quantile's last bit decides which side
a row falls on, and with it every figure that follows.
"""

from functools import lru_cache

import numpy as np

from grovekit.records import Array


def tree_thresholds(values: Array) -> Array:
    """Lecture 217's candidates for one feature in one node, ascending.

    The distinct values if there are at most 40, else 40 quantiles from 2% to 98%.
    """
    return _candidates(values, 40, 0.02, 0.98)


def boosting_thresholds(values: Array) -> Array:
    """Lecture 219's candidates for one feature in one node, ascending.

    The distinct values if there are at most 24, else 24 quantiles from 4% to 96%.
    """
    return _candidates(values, 24, 0.04, 0.96)


def _candidates(values: Array, count: int, first: float, last: float) -> Array:
    ordered = np.array(values, dtype=float)
    if ordered.ndim != 1:
        raise ValueError(f"thresholds are for one feature, shape (n,), not {ordered.shape}")
    ordered.sort()
    rises = ordered[1:] != ordered[:-1]
    if np.count_nonzero(rises) < count:
        return np.concatenate((ordered[:1], ordered[1:][rises]))
    below, above, nearest, step = _positions(len(ordered), count, first, last)
    quantiles: Array = ordered[nearest] + (ordered[above] - ordered[below]) * step
    return quantiles


@lru_cache(maxsize=4096)
def _positions(n: int, count: int, first: float, last: float) -> tuple[Array, Array, Array, Array]:
    """Where `np.quantile` interpolates. The same bits as calling it, several times faster."""
    position = (n - 1) * _levels(count, first, last)
    below = position.astype(np.intp)
    fraction = position - below
    from_above = fraction >= 0.5
    return below, below + 1, below + from_above, fraction - from_above


@lru_cache
def _levels(count: int, first: float, last: float) -> Array:
    return np.linspace(first, last, count)
