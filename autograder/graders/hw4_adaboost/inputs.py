"""Inputs with labels -1 and +1."""

import numpy as np

from graders.data import labels

XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([-1.0, 1.0, 1.0, -1.0])


def signs(rng, n):
    return 2 * labels(rng, n, n // 2) - 1


def positive_weights(rng, n):
    """Distinct, and with a total above 1."""
    return (rng.choice(300, n, replace=False) + 50) / 100


def line(pattern, x=None):
    """`(X, y)` with one feature, by default 1 to n, and labels written as in "+--+"."""
    x = range(1, len(pattern) + 1) if x is None else x
    y = [1.0 if sign == "+" else -1.0 for sign in pattern]
    return np.array(x, dtype=float)[:, None], np.array(y)
