"""Logistic regression: the straight boundary that trees are compared with."""

from collections.abc import Callable

import numpy as np

from grovekit.records import Array


def fit_logistic(X: Array, y: Array) -> Callable[[Array], Array]:
    """A function from rows to probabilities, fitted as in the lecture by plain gradient descent."""

    def with_intercept(rows: Array) -> Array:
        return np.column_stack([np.ones(len(rows)), rows])

    def probabilities(design: Array) -> Array:
        p: Array = 1 / (1 + np.exp(-(design @ weights)))
        return p

    design = with_intercept(X)
    weights = np.zeros(design.shape[1])
    for _ in range(4000):
        weights += 0.3 * (y - probabilities(design)) @ design / len(y)
    return lambda rows: probabilities(with_intercept(rows))
