"""Inputs that several of this assignment's checks share."""

import numpy as np

from graders.data import reals


def floats(*values):
    return np.array(values, dtype=float)


def ranks(n, d=1):
    """`d` copies of the column 0 .. n - 1.

    A tree's shape is then the same whatever is drawn, and its features spell out the draws.
    """
    return np.tile(np.arange(n, dtype=float)[:, None], d)


def hessians(rng, n):
    """Distinct and all below 1, so that their sum is never the number of rows."""
    return (rng.choice(80, n, replace=False) + 10) / 100


def gradients(rng, n):
    """Of both signs, and with a sum well away from 0."""
    while True:
        g = reals(rng, n)
        if g.min() < -1 and g.max() > 1 and abs(g.sum()) > 1.5:
            return g


def one_outlier(n):
    """Small values after a huge one: the best split cuts off as few rows as it may."""
    return np.concatenate(([90.0], np.resize([-2.0, -1.0], n - 1)))
